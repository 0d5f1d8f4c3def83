"""`hotseat eval`: the same examples put to each version, one MLflow run a version."""

from hotseat_pipeline.core.errors import HotseatError
from hotseat_pipeline.core.jobs import EvalRequest, Progress
from hotseat_pipeline.core.records import BASE_VERSION, Example
from hotseat_pipeline.core.reports import EvalReport, Version
from hotseat_pipeline.grounding.grounder import Grounder
from hotseat_pipeline.screen.reader import ScreenReader
from hotseat_pipeline.store.store import Store
from hotseat_training.dataset import current
from hotseat_training.scoring import score
from hotseat_training.tracking import Tracker


def evaluate(
    request: EvalRequest, store: Store, reader: ScreenReader, tracker: Tracker, progress: Progress
) -> EvalReport:
    game = request.game
    trained = store.versions.all(game)
    names = request.versions or (BASE_VERSION, *(version.name for version in trained))
    versions = {
        name: None if name == BASE_VERSION else store.versions.get(game, name) for name in names
    }
    examples = list(request.examples) or _test_set(game, store, trained)
    for frame_id in {example.situation.frame for example in examples}:
        progress("Reading the screens")
        reader.keep_spans(store.frames.get(frame_id))

    checkpoints = []
    for name, version in versions.items():
        progress(f"Scoring {name} on {len(examples)} examples")
        grounder, trained_on = Grounder.untaught(reader), 0
        if version:
            # The final fit has seen the game's test set, so the checkpoint before it stands in.
            gated = not version.passed or (not request.examples and version == trained[-1])
            grounder = Grounder.load(reader, store.versions.adapter(game, name, gated=gated), name)
            taught = {
                correction.situation.frame
                for number, correction in store.corrections(game).items()
                if number <= version.trained_through
                and not (gated and correction.episode in version.held_back)
            }
            trained_on = sum(example.situation.frame in taught for example in examples)
        card = score(grounder, examples, store.frames, store.keys(game))
        checkpoints.append(card.checkpoint(name, trained_on))
        with tracker.run(f"eval {name}") as run:
            run.log_params({"version": name, "examples": len(examples), "trained_on": trained_on})
            run.log_checkpoint(0, checkpoints[-1])
    return EvalReport(examples=len(examples), checkpoints=tuple(checkpoints))


def _test_set(game: str, store: Store, trained: list[Version]) -> list[Example]:
    """The episodes that the last night held back or, before any night, every correction."""
    corrections = current(store.corrections(game)).values()
    if not corrections:
        raise HotseatError(f"{game} has no corrections to test on. Name a file of labels.")
    return [c for c in corrections if not trained or c.episode in trained[-1].held_back]
