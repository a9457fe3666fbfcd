"""The rules said a second time, as plainly as possible and with nothing taken from the engine."""


def plain_points(hand):
    for face in range(1, 7):
        if hand.count(face) == 5:
            return face + 2
        if hand.count(face) == 4:
            return face + 1
        if hand.count(face) == 3:
            return face
    pairs = [face for face in hand if hand.count(face) == 2]
    return -max(pairs or hand)


def plain_game(count, bust_at, random, restless=0.0):
    """Play a random game from start to end. Gives each action with the public state after it.

    `restless` is the chance that somebody comes or goes, at each moment when they could.
    """
    scores, shop, lines, away = [0] * count, [1, 2, 3], [], []

    def present():
        return [seat for seat in range(len(scores)) if seat not in away]

    def come_and_go(seat):
        """Gives whether the player whose turn it is has left."""
        while restless and seat not in away and random.random() < restless:
            choices = [("leave", other) for other in present()] if len(present()) > 2 else []
            if all(scores[other] != 21 for other in present()):
                choices += [("return", other) for other in away] + [("join", None)] * (len(scores) < 6)
            if not choices:
                break
            now("turn", seat)
            kind, player = random.choice(choices)
            if kind == "join":
                note({"type": "join", "name": f"P{len(scores)}"})
                scores.append(0)
            else:
                note({"type": kind, "player": player})
                (away.append if kind == "leave" else away.remove)(player)
        return seat in away

    def note(action):
        lines.append([action, None])

    def now(phase, active, winners=(), loser=None):
        """The state after the latest action is known only once the next thing to happen is."""
        lines[-1][1] = {"phase": phase, "active": active, "scores": list(scores), "shop": sorted(shop)}
        lines[-1][1] |= {"winners": list(winners), "loser": loser, "away": sorted(away)}

    def throw(held):
        likely = random.randint(1, 6)  # Loaded dice, for plenty of pokers.
        dice = held + [random.choice([likely, random.randint(1, 6)]) for _ in range(5 - len(held))]
        note({"type": "throw", "dice": random.sample(dice, 5)})
        return dice

    def purchases(hand, seat, barred):
        return [
            (buyer, take, give)
            for buyer in present()
            for take in shop
            for give in hand
            if buyer != seat and buyer not in barred and scores[buyer] >= take and len({*shop} - {take} | {give}) == 3
        ]

    def turn(seat):
        held = []
        for number in (1, 2, 3):
            if come_and_go(seat):
                return False
            now("turn", seat)
            hand = throw(held)
            if number < 3 and random.random() < 0.6:
                now("turn", seat)
                held = random.sample(hand, random.randint(0, 5))
                note({"type": "hold", "dice": held})
            if number < 3 and random.random() < 0.3:
                now("turn", seat)
                note({"type": "stand"})
                break
        barred = []
        while options := purchases(hand, seat, barred):
            now("shop", seat)
            buyer, take, give = random.choice(options)
            if random.random() < 0.6:
                note({"type": "pass"})
                break
            if random.random() < 0.5:
                note({"type": "claim", "player": buyer})
                now("shop", seat)
                if random.random() < 0.5:
                    note({"type": "cancel"})
                    barred.append(buyer)
                    continue
            note({"type": "buy", "player": buyer, "take": take, "give": give})
            scores[buyer] -= take
            shop[shop.index(take)], hand[hand.index(give)] = give, take
            break
        scores[seat] += plain_points(hand)
        return len(set(hand)) == 1

    note({"type": "new", "players": [f"P{seat}" for seat in range(count)], "rules": {"bust_at": bust_at}})
    leaders = list(range(count))
    while len(leaders) > 1:
        sixes = {}
        for seat in leaders:
            now("opening", seat)
            sixes[seat] = throw([]).count(6)
        leaders = [seat for seat in leaders if sixes[seat] == max(sixes.values())]
    while all(scores[seat] != 21 for seat in present()):
        for seat in [*range(leaders[0], 6), *range(leaders[0])]:
            while seat in present() and scores[seat] != 21:
                poker = turn(seat)
                if scores[seat] <= bust_at:
                    others = [other for other in present() if other != seat]
                    best = min(abs(21 - scores[other]) for other in others)
                    now("over", None, [other for other in others if abs(21 - scores[other]) == best], seat)
                    return lines
                if not poker or scores[seat] == 21:
                    break
                if random.random() < 0.3:
                    now("turn", seat)
                    note({"type": "decline"})
                    break
        if len(lines) > 600:  # Scores far above 21 can drift for ever.
            return lines[:-1]
    now("over", None, [seat for seat in present() if scores[seat] == 21])
    return lines
