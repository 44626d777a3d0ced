import random
from string import ascii_lowercase

from tests.support import corpus


def documents(count, unique_words=30, seed=0):
    """Make texts and labels. Most words occur once, so scores tie; others have many spellings."""
    draw = random.Random(seed)

    def word():
        return "".join(draw.choices(ascii_lowercase, k=7))

    shared = [word() + "t" for _ in range(300)]
    texts, labels = [], []
    for number in range(count):
        labels.append(f"c{number % 3}")
        stems = [shared[(int(300 ** draw.random()) + number % 3) % 300] for _ in range(12)]
        words = [stem + draw.choice(["", "s", "ing", "ed"]) for stem in stems]
        texts.append(" ".join(words + [word() for _ in range(unique_words)]))
    return texts, labels


def shard_files(texts, labels, ends):
    bounds = zip([0, *ends], [*ends, None], strict=True)
    return [
        corpus(texts[start:end], labels[start:end], f"part-{number}.jsonl")
        for number, (start, end) in enumerate(bounds)
    ]
