"""The keys of Page.features, apart from their code so that a search can check a name cheaply."""

FEATURE_NAMES = (
    "url_depth", "domain_edu", "domain_gov", "domain_org", "domain_com", "url_faq_words",
    "url_product_words", "url_shop_words", "url_personal_words", "url_bulletin_words",
    "url_homepage_words", "url_links_words", "url_images_words", "url_form_words",
    "url_news_words", "url_knowledge_words", "url_discussion_words", "url_blog_words",
    "url_official_words", "link_tag_ratio", "image_tag_ratio", "input_tag_ratio",
    "table_tag_ratio", "list_tag_ratio", "paragraph_tag_ratio", "heading_tag_ratio",
    "text_link_ratio", "links_per_kb", "link_count", "image_count", "text_length",
    "main_text_length", "han_characters", "question_marks", "paragraphs", "mean_paragraph_length",
    "numbered_paragraphs", "datelines", "faq_word_ratio", "product_word_ratio", "shop_word_ratio",
    "personal_word_ratio", "bulletin_word_ratio", "homepage_word_ratio", "links_word_ratio",
    "images_word_ratio", "form_word_ratio", "news_word_ratio", "knowledge_word_ratio",
    "discussion_word_ratio", "official_word_ratio", "error_word_ratio",
)  # fmt: skip
