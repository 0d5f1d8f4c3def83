"""A day of play in a sandbox, counted by the referee. Nothing counted here reaches the agent."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from statistics import median

from hotseat_agent.attach import attach
from hotseat_agent.play import Listener
from hotseat_infra.sandbox.contract import Sandbox, Task
from hotseat_infra.sandbox.teacher import ScriptedTeacher
from hotseat_pipeline.core.actions import Action, Verb
from hotseat_pipeline.core.connection import Connection
from hotseat_pipeline.core.profile import Profile
from hotseat_pipeline.core.records import Record, Review, Step, Tier

_MAX_DECISIONS = 20


@dataclass
class TaskResult:
    name: str
    goal: str
    done: bool = False
    wrong_actions: int = 0
    decisions: list[Step] = field(default_factory=list)

    @property
    def steps(self) -> list[Step]:
        """A step is an input or a "done"."""
        sent = (step for step in self.decisions if step.outcome != "dropped")
        return [step for step in sent if step.action.verb is not Verb.WAIT]

    @property
    def asks(self) -> int:
        return sum(step.actor is Tier.HUMAN for step in self.decisions)


class DayReport(Record):
    version: str
    tasks: int
    done: int
    steps: int
    asks: int
    wrong_actions: int
    step_ms: float
    steps_by_tier: dict[Tier, int]

    @classmethod
    def of(cls, results: list[TaskResult]) -> "DayReport":
        steps = [step for result in results for step in result.steps]
        return cls(
            version=",".join(dict.fromkeys(step.proposal.version for step in steps)),
            tasks=len(results),
            done=sum(result.done for result in results),
            steps=len(steps),
            asks=sum(result.asks for result in results),
            wrong_actions=sum(result.wrong_actions for result in results),
            step_ms=round(median(step.decide_ms for step in steps), 1),
            steps_by_tier=Counter(step.actor for step in steps),
        )


class _TaskLostError(Exception):
    pass


class _Referee(Listener):
    task: Task
    result: TaskResult

    def __init__(self, teacher: ScriptedTeacher | None, notify: Callable[[str], None]) -> None:
        self._teacher, self._notify = teacher, notify

    def asking(self, review: Review) -> None:
        right_actions = self.task.right_actions()
        if not right_actions:
            raise _TaskLostError
        if self._teacher:
            self._teacher.answer(review.id, right_actions)
        else:
            self._notify(f"'{self.task.goal}': the agent is asking you on the page")

    def acting(self, action: Action, actor: Tier) -> None:
        if actor is not Tier.HUMAN and action.verb is not Verb.WAIT:
            right = any(right.accepts(action) for right in self.task.right_actions())
            self.result.wrong_actions += not right

    def stepped(self, step: Step) -> None:
        self.result.decisions.append(step)
        self._notify(f"'{self.task.goal}': {step.action} ({step.actor})")
        if len(self.result.decisions) >= _MAX_DECISIONS and step.outcome != "done":
            raise _TaskLostError


def play_day(
    sandbox: Sandbox,
    tasks: Iterable[Task],
    profile: Profile,
    connection: Connection,
    home: Path,
    teacher: ScriptedTeacher | None,
    notify: Callable[[str], None],
) -> Iterator[TaskResult]:
    """A task is done when the agent says so and the referee agrees. No `teacher` means a person."""
    referee = _Referee(teacher, notify)
    with attach(profile, connection, home, referee, sandbox.display) as player:
        for task in tasks:
            referee.task, referee.result = task, TaskResult(task.name, task.goal)
            with suppress(_TaskLostError):
                player.play(task.goal)
                referee.result.done = task.achieved()
            yield referee.result
