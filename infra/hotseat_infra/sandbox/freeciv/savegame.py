"""The true state of the game, read from a savegame."""

import csv
import re
from dataclasses import dataclass


@dataclass(frozen=True)
class Unit:
    id: int
    kind: str
    tile: tuple[int, int]
    activity: str
    can_move: bool


@dataclass(frozen=True)
class City:
    id: int
    name: str
    production: str
    turn_founded: int
    bought_this_turn: bool


@dataclass(frozen=True)
class GameState:
    turn: int
    tax_percent: int
    researching: str
    research_goal: str
    units: tuple[Unit, ...]
    cities: tuple[City, ...]

    @property
    def capital(self) -> City:
        """The oldest city, which has the palace."""
        return min(self.cities, key=lambda city: city.id)


def parse_savegame(text: str) -> GameState:
    player = _section(text, "player0")
    research = _table(_section(text, "research"), "r")[0]
    activities = _values(text, "activities_vector")
    units = tuple(
        Unit(
            id=int(row["id"]),
            kind=row["type_by_name"],
            tile=(int(row["x"]), int(row["y"])),
            activity=activities[int(row["activity"])],
            can_move=int(row["moves"]) > 0,
        )
        for row in _table(player, "u")
    )
    cities = tuple(
        City(
            id=int(row["id"]),
            name=row["name"],
            production=row["currently_building_name"],
            turn_founded=int(row["turn_founded"]),
            bought_this_turn=row["did_buy"] == "TRUE",
        )
        for row in _table(player, "c")
    )
    return GameState(
        turn=int(_values(_section(text, "game"), "turn")[0]),
        tax_percent=int(_values(player, "rates.tax")[0]),
        researching=research["now_name"],
        research_goal=research["goal_name"],
        units=units,
        cities=cities,
    )


def _section(text: str, name: str) -> str:
    return text.partition(f"\n[{name}]")[2].partition("\n[")[0]


def _values(section: str, key: str) -> list[str]:
    line = section.partition(f"\n{key}=")[2].partition("\n")[0]
    return next(csv.reader([line], escapechar="\\"))


def _table(section: str, key: str) -> list[dict[str, str]]:
    """The rows of `key={...}`. An empty table is left out of the file."""
    table = re.search(rf"^{key}=\{{(.*?)^\}}", section, re.MULTILINE | re.DOTALL)
    return list(csv.DictReader(table[1].splitlines(), escapechar="\\")) if table else []
