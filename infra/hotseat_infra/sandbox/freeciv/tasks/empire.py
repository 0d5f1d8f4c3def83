"""Tasks for the whole civilization: the turn, research, taxes and reports."""

from hotseat_infra.sandbox.freeciv import steps
from hotseat_infra.sandbox.freeciv.landmark import Landmark
from hotseat_infra.sandbox.freeciv.stage import Stage, Truth
from hotseat_infra.sandbox.freeciv.tasks.base import FreecivTask
from hotseat_infra.sandbox.freeciv.widgets import Widget
from hotseat_pipeline.core.actions import Action, Verb
from hotseat_pipeline.core.geometry import Box, around, centre, shift

# The tech tree is one canvas. Its layout follows from the ruleset and the font, both fixed.
_TREE_BOXES: dict[str, Box] = {
    "Masonry": (1, 107, 124, 130),
    "Pottery": (1, 160, 124, 183),
    "Bronze Working": (1, 266, 124, 289),
    "Currency": (237, 259, 328, 282),
    "Monarchy": (433, 54, 520, 77),
    "Astronomy": (433, 127, 520, 150),
}
_REPORT_KEYS = {"Economy": "f5", "Nations": "f3"}
_USUAL_TAX, _HIGHEST_TAX = 40, 60
_SLIDER_INSET, _SLIDER_NOTCHES, _KNOB_RADIUS = 13, 10, 10


class EndTurn(FreecivTask):
    name = "end_turn"

    def is_met(self, truth: Truth) -> bool:
        return truth.game.turn > self.start.game.turn

    def advance(self, truth: Truth) -> list[Action]:
        return steps.end_turn(truth.scene)


class TechTreeTask(FreecivTask):
    def advance(self, truth: Truth) -> list[Action]:
        if report := steps.show_report(truth.scene, "Research", "f6"):
            return report
        tab = truth.scene.tab
        tree = next(tab.all("scroll pane"))
        if any(bar.value for bar in tree.all("scroll bar")):
            return [steps.close_tab(tab)]  # it opens unscrolled again
        return [Action.click(shift(_TREE_BOXES[self.object], *tree.box[:2]))]


class Research(TechTreeTask):
    name = "research"
    objects = ("Pottery", "Masonry", "Bronze Working")

    def is_met(self, truth: Truth) -> bool:
        return truth.game.researching == self.object


class ResearchGoal(TechTreeTask):
    name = "research_goal"
    objects = ("Monarchy", "Astronomy", "Currency")

    def is_met(self, truth: Truth) -> bool:
        return truth.game.research_goal == self.object


class RaiseTax(FreecivTask):
    """To the most that Despotism allows, so a drag that overshoots is as good."""

    name = "raise_tax"
    objects = (f"{_HIGHEST_TAX}%",)

    def prepare(self, stage: Stage) -> Landmark:
        stage.play(lambda truth: _set_tax(truth, _USUAL_TAX))
        return super().prepare(stage)

    def is_met(self, truth: Truth) -> bool:
        return truth.game.tax_percent == _HIGHEST_TAX

    def advance(self, truth: Truth) -> list[Action]:
        return _set_tax(truth, _HIGHEST_TAX)


class OpenReport(FreecivTask):
    name = "open_report"
    objects = tuple(_REPORT_KEYS)

    def is_met(self, truth: Truth) -> bool:
        return truth.scene.tab.name == self.object

    def advance(self, truth: Truth) -> list[Action]:
        return steps.show_report(truth.scene, self.object, _REPORT_KEYS[self.object])

    def tidy(self, truth: Truth) -> list[Action]:
        return steps.close_popups(truth.scene)


def _set_tax(truth: Truth, percent: int) -> list[Action]:
    scene, dialog = truth.scene, truth.scene.dialog
    if truth.game.tax_percent == percent:
        return []
    if scene.menu_is_open or not (dialog and dialog.name.startswith("Select tax")):
        return steps.choose(scene, "Civilization", "Tax Rates...", "ctrl+t")
    slider, notch = next(dialog.all("slider")), percent // 10
    if int(slider.value) == notch:
        return [steps.click_button(dialog, "OK")]
    locks = [Action.click(lock.box) for lock in dialog.all("check box") if "checked" in lock.states]
    return locks or [_drag_to(slider, notch)]


def _drag_to(slider: Widget, notch: int) -> Action:
    left = slider.box[0] + _SLIDER_INSET
    notch_width = (slider.box[2] - _SLIDER_INSET - left) / _SLIDER_NOTCHES
    knob = round(left + slider.value * notch_width), centre(slider.box)[1]
    # The game rounds the slider down, so aim between this notch and the next.
    offset = round((notch + 0.5 - slider.value) * notch_width), 0
    return Action(verb=Verb.DRAG, point=knob, box=around(knob, _KNOB_RADIUS), offset=offset)
