window.YTD.tweets.part0 = [
  {
    "tweet": {
      "created_at": "Thu Feb 15 10:20:30 +0000 2024",
      "full_text": "Worth reading: https://t.co/abc",
      "entities": {
        "urls": [
          {
            "url": "https://t.co/abc",
            "expanded_url": "https:\/\/arxiv.org\/abs\/2401.00010",
            "display_url": "arxiv.org/abs/1401.0001…"
          }
        ]
      }
    }
  },
  {"tweet": {"created_at": "Fri Mar 01 08:00:00 +0000 2024", "full_text": "arXiv:2401.00020"}},
  {"tweet": {"created_at": "Fri Mar 01 09:00:00 +0000 2024", "full_text": "Lunch."}}
]
