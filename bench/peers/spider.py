"""Scrapy at full speed on the seeds' origins. It follows links and keeps nothing."""
import sys

import scrapy
from scrapy.crawler import CrawlerProcess
from scrapy.http import HtmlResponse
from scrapy.linkextractors import IGNORED_EXTENSIONS

SEEDS = tuple(sys.argv[1:])
SKIPPED = tuple(f".{extension}" for extension in IGNORED_EXTENSIONS)


class Spider(scrapy.Spider):
    name = "pages"
    start_urls = SEEDS
    seen = set(SEEDS)
    pages = 0

    def parse(self, response):
        if not isinstance(response, HtmlResponse):
            return
        Spider.pages += 1
        # Much faster than a LinkExtractor, which makes a request object of every link.
        for href in {href.partition("#")[0] for href in response.selector.root.xpath("//a/@href")}:
            url = response.urljoin(href)
            if url.startswith(SEEDS) and not url.endswith(SKIPPED) and url not in self.seen:
                self.seen.add(url)
                yield scrapy.Request(url)


crawler = CrawlerProcess(
    {
        "ROBOTSTXT_OBEY": True,
        "CONCURRENT_REQUESTS": 16 * len(SEEDS),
        "CONCURRENT_REQUESTS_PER_DOMAIN": 16,
        "DOWNLOAD_DELAY": 0,
        "COOKIES_ENABLED": False,
        "REDIRECT_ENABLED": False,
        "TELNETCONSOLE_ENABLED": False,
        "LOG_LEVEL": "CRITICAL",
    }
)
crawler.crawl(Spider)
crawler.start()
print(f"pages {Spider.pages}")
