"""Which corrections a night trains on, and which it is judged on."""

import random
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass

from hotseat_pipeline.core.records import Correction, Example
from hotseat_pipeline.screen.words import plain
from hotseat_training.recipe import Recipe

MIN_NEW_EPISODES = 2
_MAX_HELD_BACK = 300


@dataclass(frozen=True)
class Split:
    everything: list[Correction]  # oldest first
    new: list[Correction]  # since the live version
    held_back_episodes: tuple[str, ...]

    @property
    def held_back(self) -> list[Correction]:
        return [correction for correction in self.new if self.holds_back(correction)]

    def holds_back(self, example: Example) -> bool:
        return example.episode in self.held_back_episodes


def current(corrections: Mapping[int, Correction]) -> dict[int, Correction]:
    """Of several answers to the very same question, the newest stands."""
    newest = {}
    for number, correction in corrections.items():
        asked = correction.situation
        newest[asked.mode, asked.frame, plain(asked.text), asked.recent] = number
    return {number: corrections[number] for number in sorted(newest.values())}


def split(corrections: Mapping[int, Correction], live_through: int, recipe: Recipe) -> Split:
    """Whole episodes are held back: first those that the live version has never seen any of."""
    corrections = current(corrections)
    seen = {correction.episode for n, correction in corrections.items() if n <= live_through}
    new = [correction for number, correction in corrections.items() if number > live_through]
    sizes = Counter(correction.episode for correction in new)
    held_back: list[str] = []
    if len(sizes) >= MIN_NEW_EPISODES:
        wanted = min(recipe.held_back_share * len(new), _MAX_HELD_BACK)
        shuffled = random.Random(recipe.seed).sample(list(sizes), len(sizes))
        for episode in sorted(shuffled, key=seen.__contains__)[:-1]:
            if wanted > 0:
                held_back.append(episode)
                wanted -= sizes[episode]
    return Split(list(corrections.values()), new, tuple(held_back))
