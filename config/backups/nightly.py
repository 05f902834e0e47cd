"""The embedded database's nightly backup. It needs neither broker nor worker."""

import logging
import os
import time
from datetime import UTC, datetime, timedelta, tzinfo

from django.db import Error

from config.backups.saving import back_up
from config.backups.shelf import latest_taken
from config.database import disconnect
from config.errors import StartError
from config.home import Home
from config.postgres.cluster import Cluster
from shop.core.current import current_shop

logger = logging.getLogger("larder.backup")

HOUR = 3  # on the shop's clock
LOOK_SECONDS = 10 * 60
NICENESS = 10


def back_up_nightly(home: Home) -> None:
    os.nice(NICENESS)
    while True:
        try:
            # A new shop has nothing to lose until its first night.
            safe_since = latest_taken(home.backups) or Cluster(home).created_at
            if is_due(safe_since, datetime.now(UTC), current_shop().zone):
                logger.info("Backed up into %s", back_up(home).path)
        except (StartError, Error) as error:
            logger.error("No backup, trying again in %d minutes. %s", LOOK_SECONDS // 60, error)
        disconnect()
        time.sleep(LOOK_SECONDS)


def is_due(safe_since: datetime, now: datetime, zone: tzinfo) -> bool:
    """Whether the hour has struck since, even if the shop was off at the time."""

    def night(moment: datetime) -> object:
        return (moment.astimezone(zone) - timedelta(hours=HOUR)).date()

    return night(safe_since) != night(now)
