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

# Everyday prose, whose sentences repeat few words. Each has two paragraphs.
CAKE = (
    "Preheat the oven. Mix the flour, butter and sugar. Add two eggs. Pour the batter "
    "into a tin. Bake until golden.",
    "Let the cake cool on a rack. Whip some cream with a little sugar. Spread it over "
    "the top. Add fresh berries. Serve it at once.",
)
ELEPHANTS = (
    "Elephants are the largest land animals. They live in herds. Their trunks grasp "
    "branches. Poachers hunt them for ivory. Parks protect the herds.",
    "A calf is born after almost two years. It can stand within an hour. Aunts help to "
    "raise it. Young males leave the herd at twelve. An elephant may reach seventy.",
)
GUITAR = (
    "The guitar has six strings. Tune them before you play. Begin with three easy "
    "chords. Your fingertips will hurt at first. Practise a little every day.",
    "Strumming comes next. Keep your wrist loose. A metronome helps with the rhythm. "
    "Change chords without stopping. Soon you can manage a whole song.",
)
