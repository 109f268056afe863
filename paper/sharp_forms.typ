#import "style.typ": *
#import "data.typ": *

= Sharp forms <sharp-forms>

Put $theta = 1 - 1 slash kappa$. Already (@model) improves on @decay.
Set $eta = 1 slash L$, drop the last term and take
$y = u + (x^* - u) slash kappa$. Strong convexity bounds $f(y)$ by
$theta f(u) + f^* slash kappa - (lambda theta slash (2 kappa)) nm(u - x^*)^2$, the squared distances
cancel, and
#numbered($ f(v) - f^* <= theta (f(u) - f^*). $, <first-rate>)
This uses $f$ on $X$ alone, and $theta <= gamma$ for every $kappa$. The true factor is $theta^2$.
For losses that are smooth and strongly convex on all of $RR^d$, that is a theorem of Taylor,
Hendrickx and Glineur @taylor2018proximal, found by performance estimation @drori2014performance
@taylor2017interpolation; the package reproduces it
(@worst_one_step_rate). We give another proof, which also needs these properties only on $X$. It
starts from the Baillon–Haddad inequality (see @bauschke2009baillon). All gradients in this section
are taken within the affine hull of $X$.

#plot("worst_one_step_rate")[
  The worst factor by which one projected gradient step shrinks $f - f^*$. A semidefinite program
  bounds it from above, and a search over quadratics from below. Both land on the rate of
  @sharp-decay, under the $gamma$ of @decay.
]

#lemma[cocoercivity on $X$][
  Let $f$ be 1-smooth and $lambda$-strongly convex on $X$, and $h = nm(dot)^2 slash 2 - f$. For
  $u, v in X$ and $w = nabla h(v) - nabla h(u)$,
  $ nm(w)^2 <= theta ip(w, v - u). $
] <cocoercive>

#proof[
  Both $h$ and $theta nm(dot)^2 slash 2 - h$ are convex on $X$. If $h$ is twice continuously
  differentiable, then $w = H (v - u)$, where $H$ is the mean Hessian along the segment. Its
  eigenvalues lie in $[0, theta]$, so $H^2 prec.eq theta H$. Otherwise, for $u$ and $v$ in the
  relative interior, average $h$ over a small smooth kernel, which keeps both convexities near the
  segment, and let the kernel shrink. Continuity of $nabla h$ extends the result to the boundary.
]

#theorem[rate from @taylor2018proximal; #claim("omgd.decay-sharp")][
  Let $f$ be $L$-smooth and $lambda$-strongly convex on $X$, let $u in X$, and
  $v = Pi(u - nabla f(u) slash L)$. Then
  $ f(v) - f^* <= (1 - 1 slash kappa)^2 (f(u) - f^*), $
  and no smaller factor is valid.
] <sharp-decay>

#proof[
  Scale to $L = 1$, so that $lambda = 1 - theta$. By (@first-rate) we may assume $theta > 0$ and
  $v != u$. Take $h$ and $w$ from @cocoercive, and put $n = nm(v - u)^2$ and
  $delta = ip(w, v - u)$, so that $0 <= delta <= theta n$. Since $v = Pi(nabla h(u))$,
  #numbered($ ip(v - nabla h(u), y - v) >= 0 quad "for all" y in X. $, <projection>)

  _The gap that remains is small._ We have $nabla f(v) = v - nabla h(u) - w$. Strong convexity and
  (@projection) give $f(y) >= f(v) - ip(w, y - v) + lambda nm(y - v)^2 slash 2$. Minimize the right
  side over $RR^d$ and apply @cocoercive:
  $ f(v) - f^* <= nm(w)^2 / (2 lambda) <= (theta delta) / (2 (1 - theta)). $

  _The decrease is large._ By (@projection) at $y = u$,
  $ f(u) - f(v) >= n slash 2 + h(v) - h(u) - ip(nabla h(u), v - u). $
  Along the segment $u + s (v - u)$, the slope of $h$ rises by $delta$ in all, at a rate between $0$
  and $theta n$. At $s$ it has therefore risen by at least $max(0, delta - theta n (1 - s))$.
  Integrating, the terms in $h$ sum to at least $delta^2 slash (2 theta n)$. As
  $(theta n - delta)(n - delta) >= 0$,
  $ f(u) - f(v) >= n / 2 + delta^2 / (2 theta n) >= ((1 + theta) delta) / (2 theta). $

  Together the two estimates say $f(u) - f(v) >= (theta^(-2) - 1)(f(v) - f^*)$, which is the claim.
  For equality take $f(a, b) = (lambda a^2 + L b^2) slash 2$ on the unit disc and $u = (1, 0)$: then
  $v = theta u$.
]

So the best ratio for @decay is $theta^2 slash gamma$, which is
#fixed(row("03_omgd_function_value_decay", "decay_rates", 100).at("sharp / γ"), 3) at $kappa = 100$.
That looks close, but the number of steps needed depends on how far the rate lies below 1, and there
the two differ by a factor of about 8.

#theorem[#claim("omgd.function-variation-sharp")][
  Run OMGD with $eta = 1 slash L$ and any $K >= 1$, and let $rho = (1 - 1 slash kappa)^(2 K)$. Then
  $V + E >= 0$ and
  $ R <= (V + E) / (1 - rho). $
  The constant is attained for every $T$, $K$ and $kappa$.
] <sharp-variation>

#proof[
  Let $e_t = f_t (x_(t+1)) - f_t^*$. Regrouping the terms of $R$ gives the identity
  $ R = E + sum_(t=2)^T (f_t (x_t) - f_(t-1) (x_t)) + sum_(t=1)^T e_t. $
  The first sum is at most $V$, and by @sharp-decay the second is at most $rho R$. So
  $0 <= (1 - rho) R <= V + E$. If every loss is the quadratic of the last proof and $x_1 = (1, 0)$,
  both estimates are equalities.
]

#let notebook = "05_omgd_function_variation"
#let steps = numbers(notebook)
#let steps-for-distance(condition) = calc.ceil((condition + 1) * calc.ln(2))

The argument is paper B's; only the rate and the bookkeeping differ. As
$rho <= e^(-2 K slash kappa)$, the printed $K$ gives $rho <= 4^(-8)$. That proves @omgd-variation, and
shows that its ratio never exceeds #fixed(steps.printed_ratio_ceiling, 6). A steep loss that flips
from side to side reaches #fixed(steps.printed_ratio, 4).

#tabular(
  <steps>,
  [Rates and inner steps. The printed $K$ is that of @omgd-variation. The next two columns give the
    least $K$ with $rho <= 1 slash 4$ and with $rho <= 1 slash 2$, and the last the $K$ of
    @omgd-path.],
  labels: 0,
  ($kappa$, $gamma$, $theta^2$, [printed], $rho <= 1/4$, $rho <= 1/2$, [$P$, $S$]),
  rows(notebook, "inner_steps").map(at => (
    [#at.κ],
    fixed(at.at("printed γ"), 4),
    fixed(at.at("sharp rate"), 4),
    [#at.at("printed K")],
    [#at.at("K for eq. (11)")],
    [#at.at("K for eq. (7)")],
    [#steps-for-distance(at.κ)],
  )),
)

#plot("function_variation_inner_steps")[
  The ratio to the bound of @omgd-variation, which is paper B's eq. (7), as $K$ varies. The runs use
  the fixed quadratic that attains @sharp-variation, so they lie on the worst-case curve.
]

The constant 2 needs only $rho <= 1 slash 2$, for which $K >= (kappa ln 2) slash 2$ is enough: under a
sixteenth of the printed number of gradients, before rounding up (@steps). At $kappa = 100$ that is
#steps.sharp_steps steps in place of #steps.printed_steps. No fewer will do: the worst ratio is
#fixed(steps.ratio_at_35_steps, 4) there, and #fixed(steps.ratio_at_34_steps, 4) with one step less
(@function_variation_inner_steps). The saving has a price. @omgd-path needs
#steps-for-distance(100) steps at this $kappa$, so the sharp $K$ gives up the bounds in $P$ and $S$.
