"""What the settings say, and where they come from."""

from bridge.config.loading import data_folder, default_config_path, load_settings, variables_in_use
from bridge.config.settings import (
    BackupSettings,
    DaemonSettings,
    HermesSettings,
    HttpSettings,
    Language,
    LlmSettings,
    MemorySettings,
    Settings,
    TriliumSettings,
    TrustSettings,
)

__all__ = [
    "BackupSettings",
    "DaemonSettings",
    "HermesSettings",
    "HttpSettings",
    "Language",
    "LlmSettings",
    "MemorySettings",
    "Settings",
    "TriliumSettings",
    "TrustSettings",
    "data_folder",
    "default_config_path",
    "load_settings",
    "variables_in_use",
]
