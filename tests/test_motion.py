import numpy as np

from hotseat_agent.motion import Motion


def glance(**cells):
    picture = np.zeros((4, 4), np.uint8)
    picture[0, 0], picture[3, 3] = cells.get("scenery", 0), cells.get("menu", 0)
    return picture


def test_a_blinking_cell_is_news_only_once():
    motion = Motion()
    news = [motion.is_news(glance(scenery=n % 2 * 200), idle=False) for n in range(6)]
    assert news == [True, True, False, False, False, False]


def test_what_always_moves_is_learned_and_the_rest_still_counts():
    motion = Motion()
    news = [motion.is_news(glance(scenery=n * 10), idle=True) for n in range(12)]
    assert news[1]
    assert not any(news[-4:])
    assert motion.is_news(glance(scenery=130, menu=90), idle=True)


def test_after_an_input_going_back_to_an_earlier_look_is_news():
    motion = Motion()
    for menu in 0, 90:
        motion.is_news(glance(menu=menu), idle=False)
    motion.start_over()
    assert motion.is_news(glance(), idle=False)
