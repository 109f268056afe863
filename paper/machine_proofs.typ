#import "style.typ": *
#import "data.typ": *

= Proofs by machine <machine>

#let reached = numbers("13_proofs")

For a learner that only adds, scales and projects vectors, the package can search for a proof. It
runs the learner's code and the bound's formula on symbols, and writes the claim as
$B_0 + sum_t b_t + B_"end" >= 0$, with the terms of the first round, of each round and of the last. It
then looks for a potential $Phi$, quadratic in one round's vectors and norms and linear in its loss
values, such that
$ B_0 + b_1 >= Phi_1, quad b_t + Phi_(t-1) >= Phi_t, quad B_"end" + Phi_t >= 0, $
the last two from any state. Their sum is the claim, for every $T$ and dimension.

Each of the three must equal a nonnegative combination of known inequalities plus a sum of squares.
The inequalities are those of projections, minimizers, convexity and smoothness, the definitions of
$D$, $G$, $V$ and $Vg$, and Cauchy–Schwarz. The interpolation inequality
@taylor2017interpolation is used only for losses whose constants hold on all of $RR^d$. Finding $Phi$
and the weights is a semidefinite program. Its solution is rounded to fractions, and the identities
and signs are then checked exactly, without the solver. A proof fixes the learner's parameters.

In this way the package proves @oegd, the path-length bound of @omgd-path and @omgd-variation, the
last two at their own $K$ for given $kappa$, from a lemma on one inner step. It also proves the two
results below, for which we know no proof by hand. Write $Q = D^2 + 2 D P$.

#proposition[longer steps][
  The bound of @oegd holds for $eta L <= #reached.oegd_on_domain$. If the losses are convex and
  $L$-smooth on all of $RR^d$, it holds for $eta L <= #reached.oegd_everywhere$.
] <machine-oegd>

#proposition[heavy ball][
  Let $v_t = beta v_(t-1) + g_t$ with $v_0 = 0$, and $x_(t+1) = Pi(x_t - eta v_t)$. For convex losses,
  any $eta$ and any comparators, let
  $ H = ((1 - beta) Q) / (2 eta) + (eta (1 + beta) G^2 T) / (2 (1 - beta)^2). $
  At $beta = 1 slash 2$, $R <= H$. At $beta = 9 slash 10$, $R <= H + beta G (D + P) slash (1 - beta)$.
]

One certificate covers every $eta$, by scaling the losses, and every smaller $L$. Notebook 13 finds
and checks all four, and `Proof.to_latex` prints any of them in full.
