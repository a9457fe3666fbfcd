import random

from vision.reader.place import REACH, Place, PlaceIndex


def test_the_index_gives_every_near_place_in_order_and_few_others():
    rng = random.Random(1)
    places = [Place(rng.uniform(-50, 3000), rng.uniform(-50, 3000), 10 * 20 ** rng.random() ** 3) for _ in range(400)]
    index = PlaceIndex((place, at) for at, place in enumerate(places))

    found = [index.near(place) for place in places]

    for place, near in zip(places, found, strict=True):
        wanted = {at for at, other in enumerate(places) if place.distance(other) < REACH * max(place.size, other.size)}
        assert wanted <= set(near)
        assert near == sorted(set(near))
    assert sum(map(len, found)) < 20 * len(places)
