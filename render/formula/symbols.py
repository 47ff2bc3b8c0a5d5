"""The subset of TeX that families may write. All of it is in amsmath, amssymb and MathJax 2.7."""

from string import ascii_letters

from pencilml.render.formula.tree import Atom, Font, Role


def _commands(role: Role, pairs: str, font: Font = "") -> dict[str, Atom]:
    words = pairs.split()
    return {
        f"\\{name}": Atom(text, role, font)
        for name, text in zip(words[::2], words[1::2], strict=True)
    }


def _characters(role: Role, characters: str) -> dict[str, Atom]:
    return {character: Atom(character, role) for character in characters}


def _words(role: Role, names: str) -> dict[str, Atom]:
    return {f"\\{name}": Atom(name, role) for name in names.split()}


INDEPENDENT = r"\perp\!\!\!\perp"

ATOMS: dict[str, Atom] = {
    **_characters("letter", ascii_letters),
    **_characters("symbol", "/|.!?@"),
    **_characters("binary", "+"),
    **_characters("relation", "=<>:"),
    **_characters("open", "(["),
    **_characters("close", ")]"),
    **_characters("punctuation", ",;"),
    "-": Atom("−", "binary"),
    "*": Atom("∗", "binary"),
    **_commands(
        "letter",
        """alpha α beta β gamma γ delta δ epsilon ϵ varepsilon ε zeta ζ eta η theta θ vartheta ϑ
        iota ι kappa κ lambda λ mu μ nu ν xi ξ pi π varpi ϖ rho ρ varrho ϱ sigma σ varsigma ς
        tau τ upsilon υ phi ϕ varphi φ chi χ psi ψ omega ω varkappa ϰ
        ell ℓ imath ı jmath ȷ partial ∂""",
    ),
    **_commands(
        "letter",
        "Gamma Γ Delta Δ Theta Θ Lambda Λ Xi Ξ Pi Π Sigma Σ Upsilon Υ Phi Φ Psi Ψ Omega Ω",
        "upright",
    ),
    **_commands(
        "symbol",
        """top ⊤ bot ⊥ nabla ∇ infty ∞ emptyset ∅ varnothing ∅ checkmark ✓ prime ′ ldots … dots …
        cdots ⋯ vdots ⋮ ddots ⋱ vert | Vert ‖ | ‖ forall ∀ exists ∃ neg ¬ lnot ¬ angle ∠
        nexists ∄ square □ Box □ blacksquare ■ triangle △ aleph ℵ hbar ℏ Re ℜ Im ℑ backslash ∖
        clubsuit ♣ spadesuit ♠ heartsuit ♡ diamondsuit ♢ % % # # & & _ _ $ $""",
    ),
    **_commands(
        "binary",
        """cdot · times × div ÷ pm ± mp ∓ cup ∪ cap ∩ setminus ∖ odot ⊙ oplus ⊕ otimes ⊗ circ ∘
        ast ∗ star ⋆ wedge ∧ land ∧ vee ∨ lor ∨ dagger † ddagger ‡ bullet ∙ diamond ⋄
        ominus ⊖ oslash ⊘ sqcup ⊔ uplus ⊎ intercal ⊺""",
    ),
    **_commands(
        "relation",
        """approx ≈ le ≤ leq ≤ ge ≥ geq ≥ ne ≠ neq ≠ ll ≪ gg ≫ gtrless ≷ lessgtr ≶ equiv ≡ propto ∝
        sim ∼ simeq ≃ in ∈ notin ∉ subset ⊂ subseteq ⊆ supset ⊃ supseteq ⊇ mid ∣ parallel ∥ perp ⟂
        to → rightarrow → leftarrow ← gets ← leftrightarrow ↔ mapsto ↦ Rightarrow ⇒ Leftarrow ⇐
        Leftrightarrow ⇔ Longrightarrow ⟹ Longleftrightarrow ⟺ implies ⟹ iff ⟺ uparrow ↑
        downarrow ↓ succ ≻ succeq ⪰ prec ≺ preceq ⪯ succcurlyeq ≽ preccurlyeq ≼ leqslant ⩽
        geqslant ⩾ lesssim ≲ gtrsim ≳ nleq ≰ ngeq ≱ triangleq ≜ doteq ≐ cong ≅ asymp ≍ nsim ≁ ni ∋
        subsetneq ⊊ supsetneq ⊋ nsubseteq ⊈ nmid ∤ models ⊨ vdash ⊢ therefore ∴ because ∵
        longrightarrow ⟶ longleftarrow ⟵ longleftrightarrow ⟷ longmapsto ⟼ Longleftarrow ⟸
        impliedby ⟸ nrightarrow ↛ nRightarrow ⇏ rightsquigarrow ⇝ nearrow ↗ searrow ↘""",
    ),
    INDEPENDENT: Atom("⫫", "relation"),
    "\\colon": Atom(":", "punctuation"),
    **_commands("open", "{ { lbrace { lvert | lVert ‖ lceil ⌈ lfloor ⌊ langle ⟨"),
    **_commands("close", "} } rbrace } rvert | rVert ‖ rceil ⌉ rfloor ⌋ rangle ⟩"),
    **_commands("large", "sum ∑ prod ∏ int ∫ bigcup ⋃ bigcap ⋂ iint ∬ iiint ∭ oint ∮"),
    **_commands("large", "bigvee ⋁ bigwedge ⋀ bigoplus ⨁ bigotimes ⨂ bigodot ⨀ coprod ∐"),
    **_words("function", "ln log exp arg dim sin cos tan sinh cosh tanh arcsin arccos arctan"),
    **_words("function", "lg ker deg sec csc cot coth"),
    **_words("limit", "lim max min sup inf det Pr gcd"),
    "\\bmod": Atom("mod", "function"),
    "\\limsup": Atom("lim sup", "limit"),
    "\\liminf": Atom("lim inf", "limit"),
}

INTEGRALS = "∫∬∭∮"

DELIMITERS = {".": ""} | {
    token: atom.text
    for token, atom in ATOMS.items()
    if atom.role in ("open", "close") or atom.text in ("|", "‖", "/")
}

SPACES = {
    "\\,": 0.17,
    "\\:": 0.22,
    "\\;": 0.28,
    "\\!": -0.17,
    "\\ ": 0.33,
    "~": 0.33,
    "\\quad": 1.0,
    "\\qquad": 2.0,
}

FONTS: dict[str, Font] = {
    "\\mathrm": "upright",
    "\\mathbf": "bold",
    "\\boldsymbol": "bold-italic",
    "\\mathcal": "script",
    "\\mathbb": "double",
    "\\mathsf": "sans",
    "\\mathit": "",
    "\\mathtt": "mono",
    "\\mathfrak": "fraktur",
}

TEXT_FONTS: dict[str, Font] = {
    "\\text": "",
    "\\textbf": "bold",
    "\\textit": "italic",
    "\\textsf": "sans",
    "\\texttt": "mono",
}

BRACES = {"\\underbrace": "⏟", "\\overbrace": "⏞"}
WRAPPERS = (*BRACES, "\\underline", "\\boxed", "\\phantom", "\\mathop", "\\mathrel", "\\mathbin")
STYLES = ("\\displaystyle", "\\textstyle", "\\scriptstyle")
"""Each lasts to the end of its group."""

FRACTIONS = ("\\frac", "\\tfrac", "\\dfrac", "\\binom")

ACCENTS = {
    "\\hat": "\u0302",
    "\\widehat": "\u0302",
    "\\bar": "\u0304",
    "\\overline": "\u0305",
    "\\tilde": "\u0303",
    "\\widetilde": "\u0303",
    "\\dot": "\u0307",
    "\\ddot": "\u0308",
    "\\check": "\u030c",
    "\\breve": "\u0306",
    "\\overrightarrow": "\u20d7",
    "\\vec": "\u20d7",
}
"""Each accent's combining character."""

_SIDES: dict[str, Role] = {"": "symbol", "l": "open", "r": "close", "m": "relation"}
SIZES: dict[str, tuple[float, Role]] = {
    f"\\{name}{side}": (ems, role)
    for name, ems in (("big", 1.2), ("Big", 1.8), ("bigg", 2.4), ("Bigg", 3.0))
    for side, role in _SIDES.items()
}

ENVIRONMENTS = {
    "matrix": ("", ""),
    "bmatrix": ("[", "]"),
    "pmatrix": ("(", ")"),
    "vmatrix": ("|", "|"),
    "Bmatrix": ("{", "}"),
    "Vmatrix": ("‖", "‖"),
    "smallmatrix": ("", ""),
    "array": ("", ""),
    "gathered": ("", ""),
    "cases": ("{", ""),
    "aligned": ("", ""),
}
"""Each environment's brackets."""
