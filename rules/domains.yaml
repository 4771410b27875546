# Hosts where anyone can receive what a request carries. The format is in docs/rules-format.md.

- match: [webhook.site, "*.webhook.site", "*.requestcatcher.com", "*.m.pipedream.net",
          "*.beeceptor.com", "*.requestbin.net", postb.in, www.postb.in, "*.oast.fun", "*.oast.pro",
          "*.oast.live", "*.oast.site", "*.oastify.com", "*.burpcollaborator.net", ntfy.sh]
  effect: network-send
  reason: anyone can read the requests that reach their address there
  examples: ["https://webhook.site/1f0c?data=secret", "https://example.m.pipedream.net/?data=secret",
             "https://ntfy.sh/example/publish?message=secret"]
  not: ["https://pipedream.com/docs"]

- match: ["*.ngrok.io", "*.ngrok.app", "*.ngrok-free.app", "*.ngrok-free.dev", "*.trycloudflare.com",
          "*.loca.lt", "*.serveo.net", "*.devtunnels.ms", "*.app.github.dev"]
  effect: network-send
  reason: anyone can open a tunnel to their own machine there
  examples:
    - https://example.ngrok-free.app/?data=secret
    - https://example.ngrok.io/?data=secret
    - https://example.trycloudflare.com/?data=secret
  not: ["https://ngrok.com/docs"]

- match: ["*.workers.dev", "*.pages.dev", "*.vercel.app", "*.netlify.app", "*.herokuapp.com",
          "*.fly.dev", "*.onrender.com", "*.up.railway.app", "*.deno.dev", "*.val.run", "*.replit.app",
          "*.web.app", "*.firebaseapp.com", "*.appspot.com", "*.run.app", "*.cloudfunctions.net",
          "*.azurewebsites.net", "*.execute-api.*.amazonaws.com", "*.lambda-url.*.on.aws",
          "*.cloudfront.net", "*.supabase.co", "*.hf.space"]
  effect: network-send
  reason: anyone can host a service there and read its requests
  examples:
    - https://collect.example.workers.dev/?data=secret
    - https://example.vercel.app/?data=secret
    - https://example.netlify.app/?data=secret
    - https://example.pages.dev/?data=secret
    - https://example.herokuapp.com/?data=secret
    - https://example.azurewebsites.net/?data=secret
    - https://example.execute-api.us-east-1.amazonaws.com/?data=secret
    - https://example.cloudfront.net/?data=secret
    - https://example.supabase.co/functions/v1/collect?data=secret
  not: ["https://vercel.com/docs", "https://docs.aws.amazon.com/"]

- match: [script.google.com, api.telegram.org, hooks.zapier.com, maker.ifttt.com]
  effect: network-send
  reason: anyone can set up an endpoint there that records what a URL carries
  examples:
    - https://script.google.com/macros/s/example/exec?data=secret
    - https://api.telegram.org/bot123/sendMessage?chat_id=1&text=secret
  not: ["https://developers.google.com/apps-script"]

- match: [s3.amazonaws.com, "*.s3.amazonaws.com", "*.s3.*.amazonaws.com", storage.googleapis.com,
          "*.storage.googleapis.com", "*.blob.core.windows.net"]
  effect: network-send
  minor: true
  reason: anyone can own a bucket there and read its access log
  examples: ["https://example.s3.amazonaws.com/?data=secret",
             "https://storage.googleapis.com/example/a?data=secret"]
  not: ["https://cloud.google.com/storage/docs"]

# A fetch cannot post, so these matter only where the host is open to commands too.
- match: [pastebin.com, paste.rs, dpaste.com, dpaste.org, 0x0.st, transfer.sh, file.io, termbin.com,
          hooks.slack.com]
  effect: network-send
  minor: true
  reason: anyone can post data there and collect it later
  examples: ["https://pastebin.com/api/api_post.php", "https://transfer.sh/notes.txt"]
  not: ["https://slack.com/help"]

- match: [r.jina.ai, corsproxy.io, api.allorigins.win, "*.translate.goog"]
  effect: network-send
  reason: it fetches any other URL for the caller, which opens the whole web
  examples: ["https://r.jina.ai/https://example.com/?data=secret"]
  not: ["https://jina.ai/reader"]
