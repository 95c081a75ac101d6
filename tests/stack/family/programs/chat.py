"""Opens llama-server's page in Firefox, sends a message, and prints the page once it has a word.

Arguments: the page's URL, the message, the word, and a port that refuses connections.
"""

import os
import sys

from selenium import webdriver
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.wait import WebDriverWait

url, message, word, dead_port = sys.argv[1:]
options = webdriver.FirefoxOptions()
options.binary_location = f"{sys.prefix}/bin/FirefoxApp/firefox"
options.add_argument("--headless")
# All but the loopback address goes to a proxy that is not there: the page must need no other.
options.set_preference("network.proxy.type", 1)
options.set_preference("network.proxy.failover_direct", False)
options.set_preference("network.proxy.allow_bypass", False)
for scheme in ("http", "ssl"):
    options.set_preference(f"network.proxy.{scheme}", "127.0.0.1")
    options.set_preference(f"network.proxy.{scheme}_port", int(dead_port))
service = webdriver.FirefoxService(
    f"{sys.prefix}/bin/geckodriver", env=os.environ | {"LD_LIBRARY_PATH": f"{sys.prefix}/lib"}
)

with webdriver.Firefox(options, service) as browser:
    browser.get(url)
    wait, body = WebDriverWait(browser, 120), browser.find_element(By.TAG_NAME, "body")
    try:
        box = wait.until(
            lambda _: browser.find_element(By.CSS_SELECTOR, "textarea, [contenteditable=true]")
        )
        box.send_keys(message, Keys.ENTER)
        wait.until(lambda _: word in body.text)
    finally:
        print(body.text)
