"""Orders to the active unit."""

from abc import abstractmethod
from typing import ClassVar

from hotseat_infra.sandbox.freeciv import steps
from hotseat_infra.sandbox.freeciv.landmark import Landmark
from hotseat_infra.sandbox.freeciv.savegame import Unit
from hotseat_infra.sandbox.freeciv.stage import Stage, Truth
from hotseat_infra.sandbox.freeciv.tasks.base import FreecivTask
from hotseat_infra.sandbox.freeciv.widgets import MAP_TAB, Scene
from hotseat_pipeline.core.actions import Action


class UnitTask(FreecivTask):
    unit_kind: ClassVar[str]
    activities: ClassVar[tuple[str, ...]]

    def prepare(self, stage: Stage) -> Landmark:
        return stage.show_unit(self.unit_kind)

    def is_met(self, truth: Truth) -> bool:
        unit = self._unit(truth)
        return unit is not None and unit.activity in self.activities

    def advance(self, truth: Truth) -> list[Action]:
        scene, unit = truth.scene, self._unit(truth)
        if unit is None:
            return []
        if scene.has_active(self.unit_kind) and unit.can_move:
            return self.order(scene) if scene.tab.name == MAP_TAB else steps.show_map(scene)
        return steps.show_map(scene) or self._reactivate(scene, unit)

    @abstractmethod
    def order(self, scene: Scene) -> list[Action]: ...

    def _reactivate(self, scene: Scene, unit: Unit) -> list[Action]:
        """After a wrong order. A unit that has walked off under orders is out of reach."""
        if unit.activity == "Idle" and not unit.can_move:
            return steps.end_turn(scene)
        fielded = self._unit(self.start)
        in_place = fielded is not None and unit.tile == fielded.tile
        if in_place and (tile := self.landmark.find(scene.map_box)):
            return [Action.click(tile)]
        return [steps.press("w")] if unit.activity == "Idle" else []

    def _unit(self, truth: Truth) -> Unit | None:
        return next((unit for unit in truth.game.units if unit.kind == self.unit_kind), None)


class Explore(UnitTask):
    name = "explore"
    unit_kind = "Explorer"
    objects = (unit_kind,)
    activities = ("Explore",)

    def order(self, scene: Scene) -> list[Action]:
        return steps.choose(scene, "Unit", "Auto Explore", "x")


class Fortify(UnitTask):
    name = "fortify"
    unit_kind = "Warriors"
    objects = (unit_kind,)
    activities = ("Fortifying", "Fortified")

    def order(self, scene: Scene) -> list[Action]:
        return steps.choose(scene, "Combat", "Fortify", "f")


class Sentry(UnitTask):
    """The teacher gives this order by its key."""

    name = "sentry"
    unit_kind = "Diplomat"
    objects = (unit_kind,)
    activities = ("Sentry",)

    def order(self, scene: Scene) -> list[Action]:
        actions = steps.choose(scene, "Unit", "Sentry", "s")
        return sorted(actions, key=lambda action: action.key != "s")


class FoundCity(UnitTask):
    name = "found_city"
    unit_kind = "Settlers"
    objects = (unit_kind,)

    def is_met(self, truth: Truth) -> bool:
        return len(truth.game.cities) > len(self.start.game.cities)

    def advance(self, truth: Truth) -> list[Action]:
        dialog = truth.scene.dialog
        if dialog and dialog.name == "Build New City" and next(dialog.all("text")).text.strip():
            return steps.close_menu(truth.scene) or steps.confirm(dialog)
        return super().advance(truth)

    def order(self, scene: Scene) -> list[Action]:
        return steps.choose(scene, "Work", "Build City", "b")
