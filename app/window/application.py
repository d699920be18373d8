"""The Qt application, set up as the window needs it."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication


def make_application() -> QApplication:
    # The system's own dialogs and menus would keep Esc from Sayso.
    QApplication.setAttribute(Qt.ApplicationAttribute.AA_DontUseNativeDialogs)
    QApplication.setAttribute(Qt.ApplicationAttribute.AA_DontUseNativeMenuBar)
    application = QApplication(["sayso"])
    application.setApplicationName("Sayso")
    application.setDesktopFileName("sayso")
    return application
