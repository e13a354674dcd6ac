"""Names are phrases of the documents, and no two topics share one."""

from dataclasses import replace

import numpy as np
import pytest

from npdocnade import DocNADE
from npdocnade.common.errors import InputError
from npdocnade.text.choice import TextOptions, choose_tokenizer
from npdocnade.text.encoder import Encoder
from npdocnade.text.vocabulary import Limits
from npdocnade.topics.corpus import Corpus
from npdocnade.topics.describe import describe
from tests.samples import SMALL_TOPICS


def names(*topics, language="en", has_texts=True, others="zebra"):
    """Each topic is a list of texts. Each text gets a word of its own, so that none is a repeat."""
    texts = [text for own in topics for text in own] + [others] * 100
    texts = [f"{text}. x{number}" for number, text in enumerate(texts)]
    tokenizer = choose_tokenizer(
        TextOptions(clean=True, language=language, stop_words="auto"), texts, False
    )
    encoder, encoded = Encoder.learn(texts, tokenizer, Limits(5000))
    corpus = Corpus(encoded if has_texts else replace(encoded, texts=None), encoder, None)
    member_of = np.repeat(range(len(topics) + 1), [*map(len, topics), 100])
    return describe(corpus, member_of, len(topics) + 1)["names"][:-1]


@pytest.mark.parametrize(
    ("language", "texts", "name"),
    [
        ("en", ["It was Osama bin Laden", "of al Qaeda, and of Osama bin Laden"], None),
        ("en", ["Waiting time", "Waiting time, that is", "the waiting time"], "waiting time"),
        ("en", ["the Bank of England is", "to the Bank of England"], "Bank of England"),
        ("en", ["it is not working", "Not working at all"], "not working"),
        ("en", ["on the Wi-Fi", "my Wi-Fi is"], "Wi-Fi"),
        ("en", ["the refund, the invoice"], "invoice, refund"),
        ("en", ["it was face to face", "face to face is"], "face to face"),
        ("en", ["it was face-to-face", "face-to-face is"], "face-to-face"),
        ("en", ["it has stopped working", "Stopped working again"], "stopped working"),
        ("en", ["HIGH TAX RATES", "the tax rates", "THEY ARE TAX RATES"], "tax rates"),
        ("tr", ["bu İstanbul için", "ve İstanbul"], "İstanbul"),
        ("de", ["für die Europäische Union", "Die Europäische Union ist"], "Europäische Union"),
        ("ru", ["это служба доставки", "и служба доставки"], "служба доставки"),
        ("hi", ["यह ग्राहक सेवा है", "और ग्राहक सेवा"], "ग्राहक सेवा"),
        ("zh", ["送餐速度", "的送餐速度"], "送餐速度"),
    ],
)
def test_a_name_is_written_as_in_the_documents(language, texts, name):
    assert names(texts * 10, language=language) == (name or "Osama bin Laden, al Qaeda",)


def test_a_phrase_of_a_few_documents_is_not_used():
    assert names(["the refund"] * 96 + ["Acme refund"] * 4) == ("refund",)
    assert names(["the refund"] * 4 + ["Acme refund"] * 2)[0] != "Acme refund"


@pytest.mark.parametrize(
    "phrase",
    [
        "Palestinian leader Yasser Arafat",
        "Sydney to Hobart yacht race",
        "General Agreement on Tariffs and Trade",
        "node-link diagrams",
    ],
)
def test_a_phrase_is_not_cut_off(phrase):
    assert names([f"it is the {phrase}", f"{phrase}, again"] * 10) == (phrase,)


@pytest.mark.parametrize(
    ("texts", "name"),
    [
        (["it is per cent", "a per cent of"], "per cent"),
        (["to top up", "a top up of", "my top-up", "top up it"], "top up"),
        (["the refund is", "to the refund is"], "refund"),
    ],
)
def test_a_stop_word_stays_only_with_the_word_that_it_belongs_to(texts, name):
    assert names(texts * 10, others="it is a zebra of mine, and to the my he she we") == (name,)


def test_a_word_that_only_leads_to_others_is_no_phrase():
    texts = [f"the economic y{i}" for i in range(30)] + ["the budget"] * 25
    assert names(texts) == ("budget",)


def test_a_phrase_that_needs_its_number_is_not_used():
    assert names([f"a gift for my {age} year old" for age in range(10, 40)]) == ("gift",)


def test_the_forms_of_a_phrase_count_together():
    texts = ["the waiting time"] * 4 + ["the wait times"] * 2 + ["the waiting times"] * 2
    assert names(texts + ["the wait"] * 12 + ["the time"] * 12 + ["a"] * 68) == ("waiting time",)


def test_a_mixed_topic_is_not_named_after_a_small_part():
    texts = ["the Sydney to Hobart yacht race"] * 4
    for words in ("fires, winds, smoke", "storms, hail, damage", "roads, toll, crash"):
        texts += [f"in Sydney, {words}"] * 15
    assert names(texts) == ("Sydney",)


def test_a_name_covers_both_themes_of_a_topic():
    (name,) = names(["refund, invoice, receipt"] * 30 + ["the parcel"] * 22)
    assert "parcel" in name


def test_a_word_is_not_used_beside_its_negation_nor_taken_out_of_it():
    assert names(["it is not working"] * 20 + ["it works"] * 15) == ("not working",)
    texts = ["not working properly", "isn't working properly", "never working properly"]
    assert not names(texts * 10, ["the working day"] * 9)[0].startswith("working")


def test_a_rare_compound_does_not_stand_for_its_word():
    texts = [f"the Christians y{i}" for i in range(20)] + ["the Christians"] * 10
    assert names(texts + ["the non-Christians"] * 3) == ("Christians",)


def test_a_name_goes_on_until_most_documents_have_a_word_of_it():
    texts = ["Osama bin Laden"] * 10 + ["forces", "protesters", "Libya", "troops"] * 8
    assert names(texts, others="forces, protesters")[0] == "Osama bin Laden, Libya"


def test_an_empty_token_is_no_obstacle():
    model = DocNADE(**SMALL_TOPICS | {"n_topics": 2}, tokenizer=lambda text: text.split(" "))
    model.fit([f"{start} x{i % 9} y{i % 7}" for start in ("moon  ", "goal") for i in range(40)])
    assert any("" in topic["words"][:3] and "moon" in topic["name"] for topic in model.topics())


def test_no_word_is_used_twice():
    (name,) = names(["sound quality"] * 20 + ["great sounds"] * 15)
    assert name.count("sound") == 1 and names(["refund refund"] * 9) == ("refund",)


def test_without_texts_a_name_is_made_of_words():
    assert names(["the Bank of England", "not kind"] * 9, has_texts=False) == (
        "bank, not kind, england",
    )


def test_topics_with_the_same_words_get_different_names():
    found = names(["the refund"] * 9, ["The REFUND"] * 9, ["refund"] * 9 + ["refund, late"] * 2)
    assert found == ("refund", "REFUND (2)", "refund, late")


@pytest.mark.parametrize(
    ("rename", "message"),
    [({1: "A", 2: "a"}, "share the name"), ({1: "other"}, "Other is"), ({1: "NO ANSWER"}, "No an")],
)
def test_a_name_that_is_taken_is_refused(texts, rename, message):
    with pytest.raises(InputError, match=message):
        DocNADE(**SMALL_TOPICS).fit(texts).edit_topics(texts, rename=rename)


def test_an_earlier_releases_repeated_names_are_told_apart_by_any_change(texts):
    old = DocNADE(**SMALL_TOPICS).fit(texts)
    old.model_.topics = replace(old.model_.topics, names=("same", "Same", "same"))
    new = DocNADE(**SMALL_TOPICS, topics_from=old).fit(texts)
    assert [topic["name"] for topic in new.topics()] == ["same", "Same (2)", "same (3)"]
    old.edit_topics(texts, rename={0: "Food"})
    assert [topic["name"] for topic in old.topics()] == ["Food", "Same", "same (2)"]


def test_a_text_that_makes_up_much_of_a_topic_is_stored(texts, tmp_path):
    DocNADE(**SMALL_TOPICS).fit(texts + [texts[0]] * 60).save(tmp_path / "model.npz")
    found = [topic["repeated"] for topic in DocNADE.load(tmp_path / "model.npz").topics()]
    assert found == [{"text": texts[0], "count": 61}, None, None]
