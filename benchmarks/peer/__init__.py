"""A stock django-oscar shop, which runs in an environment of its own (requirements.txt)."""
