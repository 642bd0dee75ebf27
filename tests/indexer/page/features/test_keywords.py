from support.pages import CHINESE, ENGLISH, parse


def test_english_keywords_are_words_and_not_stems():
    keywords = parse(f"<title>Ferries diverted</title><p>{ENGLISH}").keywords
    assert {"Ferries", "pier"} <= set(keywords)
    assert not {"the", "The", "and", "will"} & set(keywords)


def test_chinese_keywords_keep_their_script():
    keywords = parse(f"<title>碼頭關閉</title><p>{CHINESE.replace('码头', '碼頭')}").keywords
    assert keywords[0] == "碼頭"
    assert "所有" not in keywords
