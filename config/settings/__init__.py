from config.settings.admin import *  # noqa: F403
from config.settings.application import *  # noqa: F403
from config.settings.personal_data import *  # noqa: F403
from config.settings.runtime import *  # noqa: F403
from config.settings.security import *  # noqa: F403
