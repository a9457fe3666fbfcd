"""What a room and a camera do to a scene: uneven light, exposure, soft focus, noise and compression."""

from dataclasses import dataclass

import cv2
import numpy as np

from scripts.training import paint
from scripts.training.paint import Array, Rng, between


def uneven_light(rng: Rng, shape: tuple[int, int]) -> Array:
    light = np.exp(paint.noise(rng, shape, max(shape) * 0.7) * between(rng, 0.03, 0.4))
    if rng.random() < 0.25:
        edge = paint.noise(rng, shape, max(shape) * between(rng, 0.3, 1)) * between(rng, 2, 40)
        light *= 1 - np.clip(edge, 0, 1) * rng.uniform(0.3, 0.8)
    lit: Array = light
    return lit


@dataclass(frozen=True)
class Lens:
    gains: Array
    haze: float
    gamma: float
    blur_px: float
    smear: Array
    shrink: float
    noise: float
    noise_px: float
    sharpening: float
    quality: int

    @classmethod
    def random(cls, rng: Rng, die_px: float) -> "Lens":
        mood = rng.random()
        exposure = (
            between(rng, 0.025, 0.35) if mood < 0.14 else between(rng, *((1.3, 2.6) if mood > 0.87 else (0.55, 1.4)))
        )
        reach = rng.normal(0, die_px * 0.022, 2) if rng.random() < 0.12 else np.zeros(2)
        return cls(
            gains=np.exp(rng.normal(0, between(rng, 0.04, 0.3), 3)).astype(np.float32) * np.float32(exposure),
            haze=between(rng, 0.001, 0.05) if rng.random() < 0.8 else -between(rng, 0.002, 0.025),
            gamma=rng.uniform(0.42, 0.62),
            blur_px=die_px * between(rng, 0.008, 0.055 if rng.random() < 0.3 else 0.022),
            smear=reach,
            shrink=min(1, rng.uniform(19, 30) / die_px) if rng.random() < 0.2 else 1,
            noise=between(rng, 0.5, 10) * min(1, exposure**0.3),
            noise_px=between(rng, 1, 2.2),
            sharpening=rng.uniform(0.3, 1.6) if rng.random() < 0.35 else 0,
            quality=int(rng.integers(30, 96)),
        )

    def develop(self, rng: Rng, scene: Array) -> Array:
        """The bytes that a camera would make of linear light."""
        height, width = scene.shape[:2]
        picture = paint.blur(scene, self.blur_px)
        if self.smear.any():
            path = np.zeros((9, 9), np.float32)
            dx, dy = np.clip(self.smear * 1.5, -4, 4).round().astype(int).tolist()
            cv2.line(path, (4 - dx, 4 - dy), (4 + dx, 4 + dy), (1,))
            picture = cv2.filter2D(picture, -1, path / path.sum())
        picture = cv2.resize(picture, None, fx=self.shrink, fy=self.shrink)
        picture = cv2.transform(picture, np.column_stack([np.diag(self.gains), self.gains * self.haze]))
        curved: Array = cv2.pow(np.clip(picture, 1e-6, 1.1), self.gamma)
        picture = curved * 255
        grain = paint.noise(rng, picture.shape, self.noise_px)
        speckle: Array = cv2.merge([grain + 0.6 * paint.static(rng, *picture.shape[:2]) for _ in range(3)])
        picture += speckle * self.noise
        if self.sharpening:
            picture += (picture - paint.blur(picture, 1.3)) * self.sharpening
        packed = cv2.imencode(".jpg", picture.clip(0, 255).astype(np.uint8), [cv2.IMWRITE_JPEG_QUALITY, self.quality])
        return cv2.resize(cv2.imdecode(packed[1], cv2.IMREAD_COLOR), (width, height))
