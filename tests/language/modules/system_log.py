import sys
import syslog

# The mask stops every message of this test, so that none reaches the machine's log.
syslog.setlogmask(syslog.LOG_MASK(syslog.LOG_EMERG))
print(syslog.setlogmask(0), syslog.LOG_UPTO(syslog.LOG_ERR), syslog.LOG_LOCAL7)

sys.addaudithook(lambda event, values: event.startswith("syslog.") and print(event, values))
sys.argv[0] = "folder/script.py"
syslog.syslog("opens the log")
syslog.openlog("name", facility=syslog.LOG_MAIL)
syslog.syslog(syslog.LOG_DEBUG, "100%s")
syslog.closelog()
sys.argv.clear()
syslog.openlog()
for function in (syslog.openlog, syslog.syslog):
    for text in ("\ud800", "a\0", b"bytes", None):
        try:
            function(text)
        except (TypeError, ValueError) as error:
            print(type(error).__name__)
