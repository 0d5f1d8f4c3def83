"""Tasks in the capital's dialog, which opens with a click on the map."""

from abc import abstractmethod

from hotseat_infra.sandbox.freeciv import steps
from hotseat_infra.sandbox.freeciv.landmark import Landmark
from hotseat_infra.sandbox.freeciv.stage import Stage, Truth
from hotseat_infra.sandbox.freeciv.tasks.base import FreecivTask
from hotseat_infra.sandbox.freeciv.widgets import Widget
from hotseat_pipeline.core.actions import Action, Verb
from hotseat_pipeline.core.geometry import centre

_NAME_OFFSET = 13, 21  # from the middle of a city's tile to its name, which covers the sprite
_AMPLE_GOLD = 500


class CityTask(FreecivTask):
    def advance(self, truth: Truth) -> list[Action]:
        scene = truth.scene
        if scene.dialog and not scene.menu_is_open:
            return self.in_dialog(scene.dialog, truth) or steps.close_dialog(scene)
        return steps.show_map(scene) or [self._open_city(truth)]

    @abstractmethod
    def in_dialog(self, dialog: Widget, truth: Truth) -> list[Action]:
        """Empty when the dialog is of no use."""

    def _open_city(self, truth: Truth) -> Action:
        if not (tile := self.landmark.find(truth.scene.map_box)):
            return steps.press("shift+home")  # centres the map on the capital
        x, y = centre(tile)
        return Action(verb=Verb.CLICK, point=(x + _NAME_OFFSET[0], y + _NAME_OFFSET[1]), box=tile)


class ChangeProduction(CityTask):
    name = "change_production"
    objects = ("Workers", "Settlers", "Barracks")

    def prepare(self, stage: Stage) -> Landmark:
        if any(city.bought_this_turn for city in stage.game().cities):
            stage.end_turn()
        return super().prepare(stage)

    def is_met(self, truth: Truth) -> bool:
        return truth.game.capital.production == self.object

    def advance(self, truth: Truth) -> list[Action]:
        if truth.game.capital.bought_this_turn:  # which fixes production until the next turn
            return steps.end_turn(truth.scene)
        return super().advance(truth)

    def in_dialog(self, dialog: Widget, truth: Truth) -> list[Action]:
        return _produce(dialog, self.object) if _is_capital(dialog, truth) else []


class Buy(CityTask):
    name = "buy"

    def prepare(self, stage: Stage) -> Landmark:
        stage.ensure_city()
        stage.ensure_gold(_AMPLE_GOLD)
        # A new turn tells the client of the gold, and lets a new city or a past buyer buy.
        stage.end_turn()
        return super().prepare(stage)

    def is_met(self, truth: Truth) -> bool:
        return truth.game.capital.bought_this_turn

    def in_dialog(self, dialog: Widget, truth: Truth) -> list[Action]:
        asks_to_buy = any(label.name.startswith("Buy ") for label in dialog.all("label"))
        if asks_to_buy and dialog.find("push button", "Yes"):
            return [steps.click_button(dialog, "Yes")]
        if not _is_capital(dialog, truth):
            return []
        if not (buy := dialog.find("push button", "Buy")):
            return steps.show_page(dialog, "Overview") + steps.show_page(dialog, "Production")
        # Coinage cannot be bought, nor can what is already paid for in shields.
        return [Action.click(buy.box)] if buy.enabled else _produce(dialog, "Barracks")


class RenameCity(CityTask):
    name = "rename_city"
    objects = ("Avalon", "Camelot", "Riverton")

    def is_met(self, truth: Truth) -> bool:
        return truth.game.capital.name == self.object

    def in_dialog(self, dialog: Widget, truth: Truth) -> list[Action]:
        if dialog.name == "Rename City":
            return steps.fill_in(dialog, self.object) or steps.confirm(dialog)
        if not _is_capital(dialog, truth):
            return []
        return steps.show_page(dialog, "Settings") or [steps.click_button(dialog, "Rename...")]


def _is_capital(dialog: Widget, truth: Truth) -> bool:
    """By its heading: the window's title keeps the old name after a renaming."""
    heading = f"{truth.game.capital.name} - "
    is_city = dialog.find("page tab", "Production") is not None
    return is_city and any(label.name.startswith(heading) for label in dialog.all("label"))


def _produce(dialog: Widget, item: str) -> list[Action]:
    if page := steps.show_page(dialog, "Production"):
        return page
    future_targets = dialog.get("check box", "Show Future Targets")
    if "checked" in future_targets.states:
        return [Action.click(future_targets.box)]
    choices = max(dialog.all("table"), key=lambda table: table.box[0])
    if not (cell := choices.find("table cell", item)):
        return []
    if {other.box[1] for other in choices.children if other.selected} == {cell.box[1]}:
        return [steps.click_button(dialog, "Change Production")]
    row = choices.box[0], cell.box[1], choices.box[2], cell.box[3]
    return [steps.click_text(row, item, cell.box[0])]
