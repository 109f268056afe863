"""The peer: each workload as one jitted `lax.scan` in float64, written for speed.

Each function takes the tuned parameters and the stream, and returns the decisions and losses.
Which of the `FORMS` is fastest depends on the workload and its size, so the benchmark tries all.
"""

import os

# Lets XLA compile a whole scan as one loop, which is several times faster than its default.
os.environ["XLA_FLAGS"] = (
    "--xla_backend_extra_options=xla_cpu_small_while_loop_byte_threshold=1099511627776"
)

import jax
import jax.numpy as jnp
from jax import lax

jax.config.update("jax_enable_x64", True)

# Whether a product is a multiply and a sum or `@`, and how often the innermost loop is unrolled.
FORMS = [{"fused": fused, "unroll": unroll} for fused in (True, False) for unroll in (1, 2)]


def onto_ball(y):
    return y * lax.rsqrt(jnp.maximum(jnp.sum(y * y, axis=-1, keepdims=True), 1.0))


def onto_box(y):
    return jnp.clip(y, -1.0, 1.0)


def onto_simplex(y):
    """By comparing all pairs, which at small d is faster in XLA than a sort."""
    above = y[None, :] >= y[:, None]
    levels = (jnp.sum(jnp.where(above, y, 0.0), axis=1) - 1) / jnp.sum(above, axis=1)
    return jnp.maximum(y - jnp.max(levels), 0.0)


def times(matrix, vector, fused):
    return jnp.sum(matrix * vector, axis=-1) if fused else matrix @ vector


def huber(x, z, y, fused):
    error = times(z, x, fused) - y
    slope = jnp.clip(error, -2.0, 2.0)
    return slope * (error - slope / 2), slope * z


def ogd(step, start, features, targets, *, fused, unroll):
    def one_round(x, sample):
        value, g = huber(x, *sample, fused)
        return onto_ball(x - step * g), (x, value)

    return lax.scan(one_round, start, (features, targets), unroll=unroll)[1]


def oegd(step, start, centers, hessian, *, fused, unroll):
    def one_round(state, center):
        x, anchor = state
        g = times(hessian, x - center, fused)
        anchor = onto_ball(anchor - step * g)
        return (onto_ball(anchor - step * g), anchor), (x, jnp.sum((x - center) * g) / 2)

    return lax.scan(one_round, (start, start), centers, unroll=unroll)[1]


def omgd(project, inner_steps):
    def run(step, start, centers, hessians, *, fused, unroll):
        def one_round(x, loss):
            center, hessian = loss

            def inner(_, z):
                return project(z - step * times(hessian, z - center, fused))

            g = times(hessian, x - center, fused)
            moved = lax.fori_loop(1, inner_steps, inner, project(x - step * g), unroll=unroll)
            return moved, (x, jnp.sum((x - center) * g) / 2)

        return lax.scan(one_round, start, (centers, hessians))[1]

    return run


def sword_plus_plus(tuning, start, features, targets, *, fused, unroll):
    steps, price, rate_cap, confidence = tuning

    def one_round(state, sample):
        x, points, anchors, totals, corrections, hint, deviation = state
        value, g = huber(x, *sample, fused)
        totals += times(points, g, fused) + corrections
        deviation += jnp.sum((g - hint) ** 2)
        anchors = onto_ball(anchors - steps[:, None] * g)
        moved = onto_ball(anchors - steps[:, None] * g)
        corrections = price * jnp.sum((moved - points) ** 2, axis=1)
        rate = jnp.minimum(rate_cap, jnp.sqrt(confidence / deviation))
        weights = jax.nn.softmax(-rate * (totals + times(moved, g, fused) + corrections))
        mixed = jnp.sum(weights[:, None] * moved, axis=0) if fused else weights @ moved
        return (mixed, moved, anchors, totals, corrections, g, deviation), (x, value)

    copies, zeros = jnp.tile(start, (len(steps), 1)), jnp.zeros(len(steps))
    state = (start, copies, copies, zeros, zeros, 0 * start, 0.0)
    return lax.scan(one_round, state, (features, targets), unroll=unroll)[1]
