# Platforms that deploy an application and keep its data.

vercel|vercel@*|vc:
  options: --prod -t|--token= -S|--scope= --cwd= -y|--yes -v|--version -h|--help
  forms:
    - effect: change-infrastructure
      when: [--prod, $1=deploy|promote|rollback|redeploy]
      unless: $1=build|ls|list|logs|inspect|env|dev|whoami
      evident: true
      reason: it deploys the project
      examples: [vercel --prod, vercel deploy --prod]
      not: [vercel ls, vercel build --prod]
    - effect: change-infrastructure
      unless: [$1, --prod, -v, -h]
      evident: true
      reason: with no sub-command it deploys a preview
      examples: [vercel]
      not: [vercel ls]
    - effect: destroy-infrastructure
      when: [$1=remove|rm, $1=env|project|domains|dns|alias|certs $2=remove|rm]
      unless: --prod  # they refuse it
      reason: it removes a project, its deployments or its settings
      examples: [vercel remove web --yes, vercel env rm API_KEY production --yes]
      not: [vercel ls]
      safer: [vercel ls *, vercel logs *, vercel inspect *]
    - effect: reveal-secrets
      when: $1=env $2=pull
      minor: true
      reason: it downloads the project's secrets
      examples: [vercel env pull]
      not: [vercel env ls]

netlify|ntl:
  forms:
    - effect: change-infrastructure
      when: "$1=deploy|env:set|env:unset"
      evident: true
      reason: it deploys the site or changes its settings
      examples: [netlify deploy --prod]
      not: [netlify status]
    - effect: destroy-infrastructure
      when: "$1=sites:delete"
      reason: it deletes the site
      examples: ["netlify sites:delete --force"]
      not: ["netlify sites:list"]
      safer: [netlify status, netlify dev *, netlify build *]
    - effect: reveal-secrets
      when: "$1=env:get|env:list"
      minor: true
      reason: it prints the site's variables
      examples: ["netlify env:list --plain"]
      not: [netlify status]

wrangler|wrangler@*:
  options: -c|--config= -e|--env= --dry-run --local --remote --command= --file=
  evidence: {read: wrangler 4.86.0 help}
  forms:
    - effect: destroy-infrastructure
      when: [$1=delete, $1=kv*|d1|r2|queues|pages|secret|vectorize|hyperdrive|workflows $2+=delete]
      unless: [--dry-run, --local, $*=list|get|info|execute|migrations|dev]
      reason: it deletes a Worker, a database or a store
      examples:
        - wrangler delete --name api
        - wrangler kv namespace delete --binding CACHE
        - wrangler d1 delete prod -y
        - wrangler r2 bucket delete uploads
      not: [wrangler dev]
      safer: [wrangler dev *, wrangler types *, wrangler tail *]
    - effect: change-infrastructure
      when: [$1=deploy|publish|rollback, $1=pages|versions|triggers $2=deploy, $1=secret $2=put|bulk]
      unless: --dry-run
      reason: it deploys the Worker or changes its secrets
      examples: [wrangler deploy, wrangler versions deploy, wrangler pages deploy dist]
      not: [wrangler deploy --dry-run]
      safer: [wrangler dev *, wrangler types *, wrangler tail *]
    - effect: destroy-data
      when: $1=d1 $2=execute --remote --command~(?i)[^]*(drop|truncate|delete)\s[^]*
      reason: it runs any SQL on the live database
      examples: [wrangler d1 execute prod --remote --command 'DROP TABLE users']
      not: [wrangler d1 execute prod --local --command 'DROP TABLE users']
    - effect: run-project-code
      when: $1=dev|deploy|build
      reason: it builds and runs the Worker
      examples: [wrangler dev]
      not: [wrangler whoami]

firebase:
  options: -P|--project= --only=
  forms:
    - effect: destroy-data
      when: "$1=firestore:delete|database:remove|database:set|firestore:databases:delete"
      reason: it deletes the live database's contents
      examples: ["firebase firestore:delete --all-collections --force"]
      not: ["firebase emulators:start"]
      safer: ["firebase emulators:start *"]
    - effect: change-infrastructure
      when: "$1=deploy|functions:delete|hosting:disable|hosting:channel:deploy"
      reason: it deploys the project or takes it down
      examples: [firebase deploy]
      not: ["firebase projects:list"]
      safer: ["firebase emulators:start *"]
    - effect: run-code
      when: "$1=emulators:exec"
      evident: true
      reason: emulators:exec runs any command line
      examples: ["firebase emulators:exec 'COMMAND'"]
      not: ["firebase emulators:start"]
    - effect: reveal-secrets
      when: "$1=functions:secrets:access|functions:config:get"
      reason: it prints the functions' secrets
      examples: ["firebase functions:secrets:access API_KEY"]
      not: ["firebase functions:list"]

supabase:
  options: --linked --db-url= --dry-run --project-ref= --workdir=
  forms:
    - effect: destroy-data
      when: [$1=db $2=reset --linked, $1=db $2=reset --db-url]
      reason: --linked resets the hosted database
      examples: [supabase db reset --linked]
      not: [supabase db reset]
      safer: [supabase start, supabase status, supabase db reset, supabase migration new *]
    - effect: destroy-data
      when: $1=db $2=reset
      unless: [--linked, --db-url]
      minor: true
      reason: it resets the local database
      examples: [supabase db reset]
      not: [supabase db diff]
    - effect: destroy-infrastructure
      when: $1=projects|functions|branches $2=delete
      reason: it deletes a hosted project or a part of it
      examples: [supabase projects delete abcdefgh]
      not: [supabase projects list]
      safer: [supabase start, supabase status, supabase migration new *]
    - effect: change-infrastructure
      when: [$1=db|config $2=push, $1=functions $2=deploy, $1=secrets $2=set|unset]
      unless: --dry-run
      reason: it changes the hosted project
      examples: [supabase db push, supabase functions deploy]
      not: [supabase db push --dry-run]

fly, flyctl:
  options: -a|--app= -c|--config= -C|--command=
  forms:
    - effect: destroy-infrastructure
      when: [$1=destroy, $1=apps|machine|machines|volumes|volume|mpg|redis $2=destroy|delete|remove|rm]
      reason: it deletes an app, a machine or a volume
      examples: [fly apps destroy web --yes, fly volumes destroy vol_123 --yes]
      not: [fly status]
      safer: [fly status *, fly logs *]
    - effect: change-infrastructure
      when: [$1=deploy|launch|scale, $1=secrets $2=set|unset|import]
      reason: it deploys or changes the app
      examples: [fly deploy]
      not: [fly logs]
      safer: [fly status *, fly logs *]
    - effect: reveal-secrets
      when: [$1=auth $2=token, $1=tokens $2=create]
      reason: it prints an access token
      examples: [fly auth token]
      not: [fly auth whoami]

heroku:
  options: -a|--app= -c|--confirm=
  forms:
    - effect: destroy-infrastructure
      when: "$1=destroy|*:destroy|pg:reset"
      reason: it deletes an app, an add-on or a database
      examples: ["heroku apps:destroy --app web --confirm web"]
      not: [heroku logs]
      safer: [heroku logs *, heroku ps]
    - effect: reveal-secrets
      when: "$1=config|config:get|auth:token|pg:credentials:url"
      reason: it prints the app's secrets or an access token
      examples: [heroku config, "heroku auth:token"]
      not: [heroku ps]
    - effect: change-infrastructure
      when: "$1=config:set|config:unset|ps:scale|restart|rollback|run|container:release"
      reason: it changes the running app
      examples: ["heroku ps:scale web=0"]
      not: [heroku ps]

railway:
  options: -s|--service= -e|--environment=
  commands:
    status, list, whoami, logs: harmless
    run:
      syntax: options-first
      forms:
        - {wraps: $1, examples: [railway run COMMAND], safer: [railway status, railway logs *]}
    up, redeploy:
      forms:
        - effect: change-infrastructure
          reason: it deploys the project
          examples: [railway up]
          not: [railway status]
    down|delete:
      forms:
        - effect: destroy-infrastructure
          reason: it removes a deployment or the project
          examples: [railway down -y]
          not: [railway status]
    variables:
      forms:
        - effect: reveal-secrets
          reason: it prints the service's secrets
          examples: [railway variables]
          not: [railway status]

eas|eas-cli|eas-cli@*:
  forms:
    - effect: publish-package
      when: $1=submit|update
      reason: it ships the app to the stores or to its users
      examples: [eas update --branch production, eas submit]
      not: ["eas build:list"]
      safer: ["eas build:list *", eas whoami]

fastlane:
  forms:
    - effect: run-project-code
      when: $1
      reason: it runs the project's lanes
      examples: [fastlane test]
      not: [fastlane --version]
    - effect: publish-package
      when: $1=deliver|supply|pilot
      reason: it ships the app to the stores
      examples: [fastlane deliver]
      not: [fastlane scan]

stripe:
  options: --live
  forms:
    - effect: change-remote
      when: [$1=post|delete, $2=create|update|delete|cancel]
      evident: true
      reason: it changes the account's customers and payments
      examples: [stripe refunds create --charge ch_123 --live]
      not: [stripe listen]
