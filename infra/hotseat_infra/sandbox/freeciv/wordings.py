"""The words of every goal. The later days' are test data: never tune or train on them."""

import random

_FIRST_DAY = {
    "explore": "Set the {object} to auto explore",
    "fortify": "Fortify the {object}",
    "found_city": "Found a city with the {object}",
    "end_turn": "End the turn",
    "change_production": "Change production in {city} to {object}",
    "buy": "Buy what {city} is building",
    "research": "Research {object}",
    "research_goal": "Set the research goal to {object}",
    "raise_tax": "Set the tax rate to {object}",
    "sentry": "Put the {object} on sentry",
    "rename_city": "Rename {city} to {object}",
    "open_report": "Open the {object} report",
}
_LATER_DAYS = {
    "explore": (
        "Let the {object} explore on its own",
        "Send the {object} off exploring automatically",
        "Have my {object} explore the map by itself",
    ),
    "fortify": (
        "Tell the {object} to fortify where they stand",
        "Have my {object} dig in and fortify",
        "Get the {object} fortified here",
    ),
    "found_city": (
        "Have the {object} build a new city here",
        "Use my {object} to start a city",
        "Settle a new city where the {object} are",
    ),
    "end_turn": (
        "Finish this turn",
        "Go on to the next turn",
        "That's all for this turn, end it",
    ),
    "change_production": (
        "Make {city} produce {object} instead",
        "Switch {city} over to building {object}",
        "Have {city} build {object} now",
    ),
    "buy": (
        "Rush-buy the current production in {city}",
        "Purchase whatever {city} is working on",
        "Spend gold to buy the current build in {city}",
    ),
    "research": (
        "Start researching {object}",
        "Switch our research to {object}",
        "Have the scientists study {object} now",
    ),
    "research_goal": (
        "Make {object} our long-term tech goal",
        "Aim for {object} as the science goal",
        "Pick {object} as the goal to research towards",
    ),
    "raise_tax": (
        "Raise taxes to {object}",
        "Turn the tax slider up to {object}",
        "Increase our tax to {object}",
    ),
    "sentry": (
        "Have the {object} stand sentry",
        "Sentry my {object}",
        "Tell the {object} to keep watch on sentry duty",
    ),
    "rename_city": (
        "Change the name of {city} to {object}",
        "Give {city} the new name {object}",
        "{city} should be called {object} from now on",
    ),
    "open_report": (
        "Show me the {object} screen",
        "Bring up the {object} overview",
        "Let me see the {object} report",
    ),
}


def wording(task: str, day: int, seed: int) -> str:
    """A template that may hold `{object}` and `{city}`."""
    if day == 1:
        return _FIRST_DAY[task]
    return random.Random(f"{seed} {task}").choice(_LATER_DAYS[task])
