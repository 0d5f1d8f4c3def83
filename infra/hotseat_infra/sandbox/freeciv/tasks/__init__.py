"""The tasks of a day, in the order in which a game's opening would bring them."""

from hotseat_infra.sandbox.freeciv.tasks import cities, empire, units
from hotseat_infra.sandbox.freeciv.tasks.base import FreecivTask

TASKS: tuple[type[FreecivTask], ...] = (
    units.Explore,
    units.Fortify,
    units.FoundCity,
    empire.EndTurn,
    cities.ChangeProduction,
    cities.Buy,
    empire.Research,
    empire.ResearchGoal,
    empire.RaiseTax,
    units.Sentry,
    cities.RenameCity,
    empire.OpenReport,
)
