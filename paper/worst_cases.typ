#import "style.typ": *
#import "data.typ": *

= Worst cases <worst-cases>

#let notebook = "11_worst_cases"
#let found = numbers(notebook)
#let program(name) = fixed(row(notebook, "four_rounds", name).program, 3)

A bound may hold on our examples only because they are friendly. Two tools approach the worst case
from opposite sides. A _search_, by differential evolution, plays and verifies many small instances.
What it finds is real, but finding nothing proves nothing. A _semidefinite program_
@drori2014performance @taylor2017interpolation covers every loss of a class in every dimension, but
only for a few rounds. The package builds it from the learner's own code, and replays its answer as a
real problem. Its value comes from a numerical solver; the tests compare it with PEPit
@goujaud2024pepit.

#plot("worst_short_runs")[
  The worst regret of a short run, in the unit above each panel. Circles are programs, which bound
  it from above, and crosses are searches, which bound it from below. OMGD has $kappa = 2$, with
  $K = 3$ in the third panel and $K = 1$ in the fourth. The last dashed line is the constant of
  @omgd-variation, which assumes a larger $K$.
]

In @worst_short_runs the programs return the theorems' own constants for OGD against a fixed point
and for the greedy strategy. At $kappa = 2$ and
$T = 4$, with $d_1 = g_2 = 0$, the worst $R slash (L S)$ is #program("OMGD, R/(LS)"), where @omgd-path
allows 2. With one inner step the worst $R slash (V + E)$ is #program("OMGD, R/(V + E)"), the constant
of @sharp-variation.

== Two open questions <open>

For both questions we have a proof on one side and an instance on the other. That we found nothing
worse in between is evidence only.

*What is the best constant in the path-length bound?* @omgd-path has $R <= 2 G (P + d_1)$. The
constant cannot be below $sqrt(2)$. Take $L = eta = 1$ and $rho = (1 - lambda)^K$. For
$a^2 + b^2 = 1$, define unit vectors $v_t = a e_t + b v_(t+1)$, and let $w_t$ be the unit vector along
$v_t - v_(t+1)$. On the unit cube, start at $v_1$ and let
$ f_t (x) = M ip(e_t, x) + lambda / 2 nm(x)^2 + (1 - lambda) / 2 max(ip(w_t, x), 0)^2. $
The minimizer is always 0, so $P = 0$ and $d_1 = 1$. From $r v_t$, the first inner step removes the
part along $w_t$ and the projection the part along $e_t$. The other steps only shrink, so the round
ends at $r rho (1 + b) v_(t+1) slash 2$, and it costs $(1 + o(1)) G r a$ as $M$ grows. Over many
rounds, $R slash G$ tends to $a slash (1 - rho (1 + b) slash 2)$, which is $1 slash sqrt(1 - rho)$ at
$b = rho slash (2 - rho)$. With the theorem's $K$, $rho$ tends to $1 slash 2$ as $kappa$ grows. A run
of ten rounds at $kappa = 1000$ gives #fixed(found.path_length_turning, 3). So the best constant lies
between $sqrt(2)$ and 2.

#plot("worst_oegd_step")[
  The first round in which OEGD exceeds the bound of @oegd, for steps beyond its hypothesis. A loss
  that sways in time with the learner breaks the bound at shorter steps than a fixed loss does. In
  the gray band we have neither a proof nor a counterexample.
]

*How long a step can OEGD take?* The bound of @oegd holds up to
$eta L = 3 slash 8$, by @machine-oegd. With a long step OEGD overshoots back
and forth, and a loss that sways in time with it feeds the swing. Let $f_t = (x minus.plus a)^2 slash 2$
with alternating sign, and $u_t = 0$. In the steady swing the gradients have size
$2 a slash (2 - 3 eta)$. Each round then adds $8 eta a^2$ to the bound, and the regret grows faster if
$ 4 slash (2 - 3 eta)^2 - 1 > 16 eta, $
which first happens at $eta L approx #fixed(found.oegd_resonance_threshold, 6)$. At $eta L = 0.43$ a
run exceeds the bound in round #found.oegd_failure_at_043 (@worst_oegd_step). So the true threshold lies
between $3 slash 8$ and this step, and for losses smooth on all of $RR^d$ it is known to about
$10^(-4)$. A failure that takes hundreds of rounds is beyond both of our tools, so short
runs can mislead.

== The tightest known ratios

#let refuted = tightest.keys().filter(id => tightest.at(id).verdict != "holds").sorted()
#assert.eq(refuted, ("greedy.function-variation-printed", "omgd.function-variation-prose"))

We ran the search against each of the package's #tightest.len() claims, and added the instances
constructed in this paper. @ratios lists the largest ratio found. Only two claims were violated, and
they are the printed lines of @errata. A ratio of 1 shows that a bound cannot be scaled down. A low
ratio shows little, since the searches cover only a few rounds and dimensions. One exception is
#claim("omgd.decay-round"), the quarter in @omgd-variation: by @sharp-forms its ratio is at most $4^(-7)$.

#let entries = tightest.pairs().sorted(key: pair => pair.first()).map(((id, best)) => (
  [#claim(id)#if id in refuted [ †]#(search: none, constructed: [ ‡]).at(best.origin)],
  fixed(best.ratio, 4),
  [#best.rounds],
  [#best.dim],
))

#place(auto, float: true, scope: "parent")[
  #figure(
    kind: table,
    caption: [
      The largest certified ratio of the measured side to the bound, over the prefixes of the best
      instance known. A ‡ marks an instance built for the purpose; the search found the others. Many bounds are equalities
      in round 1. So unless the bound is exceeded, that round does not count, and a value that both
      sides have there is taken off both. A † marks a printed line that is false; its ratio is
      that of one small counterexample.
    ],
    grid(
      columns: 2,
      column-gutter: 0.5cm,
      align: top,
      ..entries
        .chunks(calc.ceil(entries.len() / 2))
        .map(half => ruled(([claim], [ratio], $T$, $d$), half)),
    ),
  ) <ratios>
]
