"""The little English grammar that keeps "the" and "click" from being taken for labels."""

from hotseat_pipeline.screen.words import tokens

_PLACING = frozenset(
    "above at behind below beside between by from in inside near of on over under with".split()
)
GRAMMAR = _PLACING | frozenset(
    "a an and are be can do for her him his i is it its me my or our please s so that "
    "the their them these this those to us we what where which who you your".split()
)
_POINTING = frozenset(
    "button choose click entry find go hit item menu open option pick press select tab tap".split()
)


def subject_and_landmarks(text: str) -> tuple[list[str], list[str]]:
    """The telling words, split where the text turns from what is meant to where it is."""
    subject: list[str] = []
    landmarks: list[str] = []
    words = tokens(text)
    part = subject
    for word in words:
        if word in _PLACING and subject:
            part = landmarks
        elif word not in GRAMMAR and word not in _POINTING:
            part.append(word)
    # In "click Select", the last word is a label after all.
    return subject or [word for word in words if word not in GRAMMAR][-1:], landmarks
