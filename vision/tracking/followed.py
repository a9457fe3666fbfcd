"""What is known of one die in the tray."""

from dataclasses import dataclass

from vision.reading import Image
from vision.tracking.evidence import Sighting, Spot

PLAINLY_A_DIE = 0.99


@dataclass(eq=False)
class Followed:
    """One die. `face` is what it shows, and `value` what it counts for.

    They differ if it was `knocked` over, or corrected by the players. `doubt` is the reader's and
    goes with a better reading; `puzzle` is about what happened to the die, which no reading can settle.
    """

    spot: Spot
    face: int
    value: int
    doubt: str | None = None
    puzzle: str | None = None
    misgivings: int = 0
    thrown: bool = False
    hidden: bool = False
    knocked: bool = False
    played: bool = False
    """Whether it has ever been thrown."""
    outlasted: int = 0
    """How many throws it has lain through unmoved, without being part of the hand."""

    @property
    def in_doubt(self) -> bool:
        return bool(self.doubt or self.puzzle)

    @property
    def may_be_print(self) -> bool:
        """Whether it has never been thrown and reads less than plainly, as a pattern on the cloth would."""
        return not self.played and self.spot.die.confidence < PLAINLY_A_DIE

    def overlooked(self, image: Image, *, needed: bool) -> bool:
        """Whether it still lies here, though the reader has found nothing. A die that read surely is seldom missed.

        What may be no die at all is let go, unless it was thrown and is `needed` to make up the number.
        """
        if self.may_be_print or self.spot.lost:
            return False
        if self.doubt == "maybe_die":
            return needed and self.thrown
        return self.spot.unchanged(image, 0.9 if self.doubt else 0.97)

    def read_again(self, seen: Sighting) -> None:
        """Weigh another reading of the unmoved die. One lucky reading in four must not pass a cocked die."""
        agrees = seen.die.value == self.face
        if not self.doubt:
            if self.thrown and (seen.doubt == "unclear" or not (agrees or seen.doubt)):
                self.doubt = seen.doubt or "unsteady"
            return
        self.misgivings += 1 if seen.doubt else -1
        if not agrees and (not seen.doubt or seen.die.confidence > self.spot.die.confidence):
            self._show(seen)
        if self.misgivings < (0 if self.doubt == "maybe_die" else -1):
            self.doubt = None

    def reread(self, seen: Sighting) -> None:
        """It has been moved, so this reading replaces all earlier ones."""
        self.doubt, self.misgivings = seen.doubt, 0
        self._show(seen)

    def _show(self, seen: Sighting) -> None:
        self.spot, self.face = seen.spot, seen.die.value
        if not self.knocked:
            self.value = self.face
