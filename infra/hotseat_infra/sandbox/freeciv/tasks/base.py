"""What all Freeciv tasks share."""

from abc import ABC, abstractmethod
from typing import ClassVar

from hotseat_infra.sandbox.freeciv import steps
from hotseat_infra.sandbox.freeciv.landmark import Landmark
from hotseat_infra.sandbox.freeciv.stage import Stage, Truth
from hotseat_infra.sandbox.freeciv.wordings import wording
from hotseat_pipeline.core.actions import Action, Verb


class FreecivTask(ABC):
    """Creating a task makes the game ready for it."""

    name: ClassVar[str]
    # What the goal may name: day 1 takes the first that is not yet the case, day 2 the last.
    objects: ClassVar[tuple[str, ...]] = ("",)

    def __init__(self, stage: Stage, day: int, seed: int) -> None:
        self._stage = stage
        stage.show_plain_map()
        self.landmark = self.prepare(stage)
        self.start = stage.look()
        for candidate in self.objects if day == 1 else reversed(self.objects):
            self.object = candidate
            if not self.is_met(self.start):
                break
        city = self.start.game.capital.name if self.start.game.cities else ""
        self.goal = wording(self.name, day, seed).format(object=self.object, city=city)

    def right_actions(self) -> list[Action]:
        """Empty when the task can no longer be done, as when its unit was disbanded."""
        truth = self._stage.look()
        if self.is_met(truth):
            return self.tidy(truth) or [Action(verb=Verb.DONE)]
        return self.advance(truth)

    def achieved(self) -> bool:
        return self.is_met(self._stage.look())

    def prepare(self, stage: Stage) -> Landmark:
        """Unless a task needs something else: a city in the middle of the map, and no units."""
        return stage.show_capital()

    @abstractmethod
    def is_met(self, truth: Truth) -> bool: ...

    @abstractmethod
    def advance(self, truth: Truth) -> list[Action]:
        """The right actions while the goal is not met."""

    def tidy(self, truth: Truth) -> list[Action]:
        """The right actions once it is."""
        return steps.show_map(truth.scene)
