"""Drawing a set entry from each row of a byte mask."""

from solitaire_gym.engine.intrinsics import lowest_bit, nonzero_bytes
from solitaire_gym.engine.jit import entry
from solitaire_gym.model.records import Array


@entry
def sample_rows(masks: Array, uniforms: Array, actions: Array, found: Array) -> None:
    """`found` is scratch space, one longer than a row."""
    width = masks.shape[1]
    for row in range(len(masks)):
        count = 0
        for start in range(0, width, 64):
            size = min(64, width - start)
            if row * width + start + 64 <= masks.size:
                bits = nonzero_bytes(masks, row * width + start)
                bits &= -1 if size == 64 else (1 << size) - 1
            else:
                bits = 0
                for i in range(size):
                    bits |= (masks[row, start + i] != 0) << i
            while bits:
                found[count] = start + lowest_bit(bits)
                count += 1
                bits ^= 1 << lowest_bit(bits)
        actions[row] = found[int(uniforms[row] * count)] if count else 0
