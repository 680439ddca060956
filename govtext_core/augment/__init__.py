"""Changed copies of training messages: topic terms, synonyms, TDA, EDA and AEDA."""
