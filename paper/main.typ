#import "style.typ": paper

#show: paper.with(
  title: "Dynamic Regret Bounds, Checked Run by Run",
  author: "The dynregret authors",
  abstract: [
    The package dynregret runs online convex optimization algorithms and tests each run against the
    theorem that covers it. This companion states those theorems with explicit constants, proves
    them, and explains why a verdict can be trusted. The algorithms and the main results are those
    of Zhao, Zhang, Zhang and Zhou (JMLR 2024), of Zhao and Zhang (L4DC 2021), and of the earlier
    work that they build on. This paper is not their work, and they have not reviewed it. We add a
    sharp form of the function-variation bound, explicit constants for the ensemble methods, and a
    short list of slips in the printed text, none of which makes a numbered theorem false. A
    search for potentials, checked in exact fractions, extends one lemma to longer steps and proves
    bounds for projected heavy ball. We report how near runs come to each bound, repeat the synthetic experiment of the first paper, and leave two
    questions open.
  ],
)

#include "setting.typ"
#include "mirror_descent.typ"
#include "multiple_descent.typ"
#include "sharp_forms.typ"
#include "errata.typ"
#include "baselines.typ"
#include "ensembles.typ"
#include "certification.typ"
#include "experiments.typ"
#include "machine_proofs.typ"
#include "worst_cases.typ"

#bibliography("references.bib", title: "References", style: "ieee")
