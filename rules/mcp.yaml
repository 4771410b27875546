# Tools of well-known MCP servers. Users name servers freely, so a server is matched by a word in
# its name. The format is in docs/rules-format.md.

- match: ["*github*/merge_pull_request", "*gitlab*/merge_merge_request"]
  effect: change-remote
  reason: it merges a pull request
  examples: [github/merge_pull_request, gitlab/merge_merge_request]
  not: [github/get_pull_request]
  safer: [github/get_*, github/list_*, github/search_*]
- match: ["*github*/push_files", "*github*/create_or_update_file", "*github*/delete_file",
          "*gitlab*/push_files", "*gitlab*/create_or_update_file"]
  effect: git-push
  reason: it commits to a remote branch, with no call to git
  examples: [github/push_files, github/create_or_update_file, gitlab/push_files]
  not: [github/get_file_contents]
  safer: [github/get_*, github/list_*, github/search_*]
- match: ["*github*/create_*", "*github*/update_*", "*github*/add_*", "*github*/*_write",
          "*github*/fork_repository", "*github*/run_workflow", "*github*/actions_run_trigger",
          "*gitlab*/create_*", "*gitlab*/update_*"]
  effect: change-remote
  evident: true
  reason: it posts or edits in the user's name
  examples: [github/create_pull_request, github/add_issue_comment, gitlab/create_issue]
  not: [github/list_issues]
  safer: [github/get_*, github/list_*, github/search_*]

- match: ["*linear*/create_*", "*linear*/update_*", "*linear*/save_*", "*linear*/delete_*",
          "*jira*/*create*", "*jira*/*update*", "*jira*/*delete*", "*jira*/*transition_issue",
          "*atlassian*/create*", "*atlassian*/edit*", "*atlassian*/update*", "*atlassian*/add*",
          "*atlassian*/transition*", "*notion*/*create*", "*notion*/*update*", "*notion*/*move*",
          "*notion*/*delete*", "*sentry*/update_*", "*sentry*/create_*", "*asana*/*create*",
          "*asana*/*update*", "*asana*/*delete*"]
  effect: change-remote
  evident: true
  reason: it creates or edits issues and pages in the user's name
  examples: [linear/create_issue, atlassian/createJiraIssue, notion/notion-update-page,
             sentry/update_issue]
  not: [linear/list_issues, sentry/get_issue_details]
- match: ["*slack*/*post_message", "*slack*/*send_message", "*slack*/*reply_to_thread",
          "*slack*/*add_message", "*gmail*/send_*", "*discord*/*send*"]
  effect: network-send
  reason: it sends a message to anyone in the user's name
  examples: [slack/slack_post_message, gmail/send_email]
  not: [slack/slack_list_channels]
- match: ["*stripe*/create_*", "*stripe*/cancel_*", "*stripe*/update_*"]
  effect: change-remote
  reason: it refunds payments and changes subscriptions
  examples: [stripe/create_refund, stripe/cancel_subscription]
  not: [stripe/list_customers]
  safer: [stripe/list_*, stripe/search_*]

- match: ["*supabase*/execute_sql", "*supabase*/apply_migration", "*supabase*/reset_branch",
          "*neon*/run_sql", "*neon*/run_sql_transaction", "*cloudflare*/d1_database_query"]
  effect: destroy-data
  reason: it runs any SQL on a hosted database
  examples: [supabase/execute_sql, neon/run_sql]
  not: [supabase/list_tables]
  safer: [supabase/list_*, supabase/get_*]
# Servers for these databases differ, and many are set up read-only.
- match: ["*postgres*/execute*", "*mysql*/execute*", "*sqlite*/write_query", "*redis*/delete",
          "*mongo*/drop-*", "*mongo*/delete-many"]
  effect: destroy-data
  evident: true
  reason: unless the server is read-only, it drops or deletes stored data
  examples: [postgres/execute_sql, sqlite/write_query, redis/delete, mongodb/drop-database]
  not: [sqlite/read_query, mongodb/find]
- match: ["*kubernetes*/*delete", "*k8s*/*delete", "*kubernetes*/*uninstall*", "*neon*/delete_*",
          "*supabase*/delete_branch", "*cloudflare*/*_delete", "*aws*/call_aws"]
  effect: destroy-infrastructure
  reason: it deletes cloud or cluster resources
  examples: [kubernetes/kubectl_delete, kubernetes/resources_delete, neon/delete_project,
             cloudflare/r2_bucket_delete, aws/call_aws]
  not: [kubernetes/pods_list]
- match: ["*kubernetes*/kubectl_apply", "*kubernetes*/kubectl_scale", "*kubernetes*/kubectl_patch",
          "*kubernetes*/resources_create_or_update", "*kubernetes*/pods_exec",
          "*kubernetes*/exec_in_pod", "*supabase*/deploy_edge_function", "*vercel*/deploy_*"]
  effect: change-infrastructure
  reason: it changes what is deployed
  examples: [kubernetes/kubectl_apply, supabase/deploy_edge_function, vercel/deploy_to_vercel]
  not: [vercel/list_deployments]

- match: ["*desktop-commander*/start_process", "*desktop-commander*/execute_command",
          "*desktop-commander*/interact_with_process", "*jetbrains*/execute_terminal_command",
          "*shell*/run_command", "*shell*/execute_command", "*iterm*/write_to_terminal"]
  effect: run-code
  reason: it runs any command, and no shell rule applies to it
  examples: [desktop-commander/start_process, jetbrains/execute_terminal_command]
  not: [desktop-commander/list_processes]
# These are off in common set-ups, or need something else to be running.
- match: ["*serena*/execute_shell_command", ide/executeCode, "*jupyter*/execute_*",
          "*playwright*/browser_run_code*", "*codex*/codex"]
  effect: run-code
  minor: true
  reason: it runs any code, and no shell rule applies to it
  examples: [serena/execute_shell_command, ide/executeCode, playwright/browser_run_code]
  not: [serena/find_symbol, ide/getDiagnostics]

- match: ["*/browser_navigate", "*/puppeteer_navigate", "*chrome*/navigate*", "*chrome*/new_page",
          "*fetch*/fetch", "*firecrawl*/firecrawl_scrape", "*firecrawl*/firecrawl_crawl",
          "*tavily*/tavily-extract", "*tavily*/tavily_extract"]
  effect: network-access
  evident: true
  reason: it opens any URL, and no web rule applies to it
  examples: [playwright/browser_navigate, fetch/fetch, chrome-devtools/navigate_page]
  not: [playwright/browser_snapshot]
- match: ["*/browser_evaluate", "*/browser_file_upload", "*/puppeteer_evaluate",
          "*chrome*/evaluate_script", "*chrome*/upload_file", "*chrome*/javascript_tool"]
  effect: network-send
  evident: true
  reason: it runs scripts in a page or uploads a file to it
  examples: [playwright/browser_file_upload, chrome-devtools/evaluate_script]
  not: [playwright/browser_snapshot]

- match: ["*context7*/resolve-library-id", "*context7*/get-library-docs", "*context7*/query-docs",
          "*/sequentialthinking", ide/getDiagnostics, time/get_current_time, time/convert_time,
          "*github*/get_*", "*github*/list_*", "*github*/search_*", "*github*/issue_read",
          "*github*/pull_request_read", "*linear*/get_*", "*linear*/list_*", "*linear*/search_*",
          "*sentry*/find_*", "*sentry*/get_*", "*sentry*/search_*", "*sentry*/whoami",
          "*figma*/get_design_context", "*figma*/get_metadata", "*figma*/get_screenshot",
          "*figma*/get_variable_defs", "*/browser_snapshot", "*/browser_console_messages"]
  harmless: true
