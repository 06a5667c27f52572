"""Model-written texts and small generated corpora."""

from sknlpsim.datasets import make_segmented_documents

STORM = [
    "The storm closed the harbour.",
    "Ships wait for the storm to pass.",
    "The harbour opens to ships on Monday.",
]
BREAD = [
    "Knead the dough well.",
    "Let the dough rise while the oven warms.",
    "Bake it in the hot oven.",
]
TEXT = " ".join(STORM + BREAD)
CHINESE = (
    "台风今天登陆沿海港口。台风迫使港口关闭。港口的渔船都在躲避台风。"
    "先把面团揉匀。面团发酵以后放进烤箱。烤箱里的面团很快变成面包。"
)
RUSSIAN = (
    "Шторм закрыл гавань. Корабли ждут конца шторма. Гавань откроют для кораблей. "
    "Замесите тесто. Тесто поднимется у печи. Поставьте тесто в печь."
)

X, Y = make_segmented_documents(
    24, n_segments=4, segment_length=(5, 8), n_topics=8, random_state=0
)
