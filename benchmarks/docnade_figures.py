"""Figures printed by Gupta et al. (2019)."""

# ruff: noqa: E501

# Table 1 then Table 2: (variant, softmax) for each column.
COLUMNS = (
    ("docnade", "tree"), ("idocnade", "tree"),
    ("docnade", "full"), ("idocnade", "full"), ("docnadee", "full"), ("idocnadee", "full"),
    ("deepdne", "full"), ("ideepdne", "full"), ("deepdnee", "full"), ("ideepdnee", "full"),
)  # fmt: skip
PERPLEXITY = {
    "20NSshort": (894, 880, 646, 639, 638, 633, 917, 841, 827, 830),
    "TREC6": (42, 39, 64, 61, 62, 60, 114, 69, 69, 68),
    "TMNtitle": (863, 823, 711, 670, 668, 664),
    "TMN": (548, 536, 592, 560, 563, 561, 681, 624, 627, 623),
}
PRECISION = {
    "20NSshort": (.23, .30, .25, .26, .28, .28, .21, .22, .25, .26),
    "TREC6": (.48, .55, .54, .56, .56, .57, .50, .52, .55, .55),
    "TMNtitle": (.57, .59, .44, .46, .54, .55),
    "TMN": (.64, .66, .60, .64, .64, .66, .60, .62, .63, .66),
    "Subjectivity": (.78, .81, .77, .80, .80, .81),
    "Polarity": (.51, .54, .54, .56, .56, .57),
    "Reuters8": (.88, .89, .83, .88, .87, .87),
    "R21578": (.70, .74, .70, .73, .71, .72),
    "R21578title": (.61, .63, .61, .62, .65, .66),
    "20NS": (.27, .33, .20, .24, .25, .25),
    "20NSsmall": (None, None, .30, .32, .33, .33),
    "AGnews": (.72, .77, .71, .78, .76, .79),
    "RCV1V2": (.81, .86, .86, .89, .87, .88),
}  # fmt: skip
SHALLOW = ("docnade", "idocnade", "docnadee", "idocnadee")
# Table 3: c_v at 10 and 20 words, for each of SHALLOW.
COHERENCE = {
    "20NSshort": ((.744, .849), (.748, .852), (.747, .851), (.744, .849)),
    "TREC6": ((.746, .860), (.748, .864), (.753, .858), (.752, .866)),
    "TMNtitle": ((.738, .840), (.744, .848), (.746, .850), (.746, .850)),
    "TMN": ((.709, .811), (.713, .814), (.717, .818), (.721, .822)),
}  # fmt: skip
# Table 4: macro F1 and accuracy, for summed GloVe, doc2vec, and each of SHALLOW.
CLASSIFICATION = {
    "20NSshort": ((.493, .520), (.413, .457), (.428, .474), (.456, .491), (.473, .529), (.518, .535)),
    "TREC6": ((.798, .810), (.400, .512), (.804, .822), (.808, .812), (.854, .856), (.842, .844)),
    "TMNtitle": ((.693, .727), (.582, .617), (.624, .667), (.632, .675), (.697, .732), (.696, .731)),
    "TMN": ((.736, .755), (.720, .751), (.740, .778), (.751, .790), (.765, .801), (.771, .805)),
}  # fmt: skip
# Table 6: each word's five nearest neighbours.
NEIGHBORS = {
    "book": "books reference published reading author",
    "jesus": "christ god christians faith bible",
    "windows": "dos files version file unix",
    "gun": "guns firearms criminal crime police",
}
