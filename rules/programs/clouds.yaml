aws:
  syntax: abbreviated inherited
  options: >-
    --profile= --region= --output= --query= --endpoint-url= --no-cli-pager --no-paginate --debug
    --dry-run|--dryrun --version
  otherwise: harmless
  forms:
    - effect: destroy-infrastructure
      when: $2=delete-*|terminate-*|deregister-*|purge-*|batch-delete-*|schedule-key-deletion
      unless: [--dry-run, $1=s3|sts|configure|sso]
      reason: it deletes cloud resources
      examples:
        - aws ec2 terminate-instances --instance-ids i-0abc123
        - aws rds delete-db-instance --db-instance-identifier prod --skip-final-snapshot
        - aws cloudformation delete-stack --stack-name prod
        - aws s3api delete-bucket --bucket prod-data
        - aws lambda delete-function --function-name api
        - aws iam delete-user --user-name deploy
        - aws dynamodb delete-table --table-name orders
        - aws ecs delete-service --service api --force
        - aws eks delete-cluster --name prod
        - aws ecr delete-repository --repository-name app --force
        - aws sqs delete-queue --queue-url URL
        - aws sns delete-topic --topic-arn arn:aws:sns:us-east-1:123456789012:alerts
        - aws ssm delete-parameter --name /prod/db
        - aws secretsmanager delete-secret --secret-id prod/db
        - aws route53 delete-hosted-zone --id Z0123456789
        - aws cloudwatch delete-alarms --alarm-names errors
        - aws logs delete-log-group --log-group-name api
      not: [aws ec2 describe-instances, aws ec2 terminate-instances --dry-run]
      safer: [aws sts get-caller-identity, aws s3 ls *, aws ec2 describe-*]
    - effect: change-infrastructure
      when: $2=create-*|update-*|put-*|modify-*|attach-*|detach-*|authorize-*|revoke-*|run-*|stop-*|reboot-*|set-*|deploy|invoke|send-command
      unless: [--dry-run, $1=s3|sts|configure|sso]
      reason: it creates or changes cloud resources
      examples:
        - aws ec2 stop-instances --instance-ids i-0abc123
        - aws cloudformation deploy --stack-name prod --template-file stack.yaml
        - aws lambda update-function-code --function-name api --image-uri example.com/app
        - aws rds stop-db-instance --db-instance-identifier prod
        - aws s3api put-bucket-acl --bucket prod-data --acl public-read
        - aws iam create-user --user-name deploy
        - aws dynamodb update-table --table-name orders --no-deletion-protection-enabled
        - aws ecs update-service --service api --desired-count 0
        - aws eks update-cluster-version --name prod --kubernetes-version 1.32
        - aws ecr create-repository --repository-name app
        - aws sqs create-queue --queue-name jobs
        - aws sns create-topic --name alerts
        - aws ssm put-parameter --name /prod/db --value changed --overwrite
        - aws secretsmanager put-secret-value --secret-id prod/db --secret-string changed
        - aws route53 create-hosted-zone --name example.com --caller-reference 1
        - aws cloudwatch set-alarm-state --alarm-name errors --state-value OK --state-reason none
        - aws logs put-retention-policy --log-group-name api --retention-in-days 1
      not: [aws ec2 describe-instances]
      safer: [aws sts get-caller-identity, aws s3 ls *, aws ec2 describe-*]
    - effect: reveal-secrets
      when:
        - $1=secretsmanager $2=get-secret-value|batch-get-secret-value
        - $1=ssm $2=get-parameter|get-parameters*
        - $1=ecr|ecr-public $2=get-login-password
        - $1=ecr|ecr-public|codeartifact $2=get-authorization-token
        - $1=sts $2=get-session-token|get-federation-token|assume-role*
        - $1=eks $2=get-token
        - $1=iam $2=create-access-key
        - $1=kms $2=decrypt
        - $1=configure $2=export-credentials
        - $1=configure $2=get $3=*secret*|*token*
      reason: it prints stored secrets or credentials
      examples:
        - aws secretsmanager get-secret-value --secret-id prod/db
        - aws configure export-credentials
        - aws ssm get-parameter --name /prod/db --with-decryption
        - aws sts get-session-token
        - aws ecr get-login-password
        - aws eks get-token --cluster-name prod
        - aws iam create-access-key --user-name deploy
      not: [aws sts get-caller-identity, aws configure get region]
      safer: [aws sts get-caller-identity]
    - effect: network-access
      when: --endpoint-url
      minor: true
      reason: --endpoint-url sends the request to any host
      examples: [aws s3 ls --endpoint-url URL]
      not: [aws s3 ls]
  commands:
    sts:
      commands:
        get-caller-identity: harmless
    s3:
      options: --recursive --delete --exclude= --include= --acl=
      commands:
        ls: harmless
        rm|rb:
          otherwise: harmless
          forms:
            - effect: delete-remote
              unless: --dry-run
              reason: it deletes stored objects or a bucket
              examples: ["aws s3 rm s3://prod-data --recursive", "aws s3 rb s3://prod-data --force"]
              not: ["aws s3 ls s3://prod-data"]
              safer: [aws s3 ls *]
        cp|mv|sync:
          forms:
            - effect: network-send
              when: "$2=s3://*"
              unless: --dry-run
              evident: true
              reason: it uploads to any bucket
              examples: ["aws s3 cp .env s3://example-bucket", "aws s3 sync . s3://example-bucket"]
              not: ["aws s3 cp s3://example-bucket ."]
            - effect: delete-remote
              when: "--delete $2=s3://*"
              unless: --dry-run
              minor: true
              reason: --delete removes the objects that the source lacks
              examples: ["aws s3 sync . s3://prod-data --delete"]
              not: ["aws s3 sync . s3://prod-data"]
            - {reads: $1, recursive: true, examples: ["aws s3 cp FILE s3://example-bucket"]}
            - {writes: $2, recursive: true, examples: ["aws s3 cp s3://example-bucket/notes FILE"]}

gcloud:
  options: --project= --account= --format= --filter= --region= --zone= -q|--quiet -v|--version
  evidence: {read: gcloud 528.0.0 help}
  forms:
    - effect: destroy-infrastructure
      when: $2+=delete|destroy|rm
      unless: [$*=list|describe|read|tail|ls|cat|info|get-*|list-*, $1=config|components|auth,
               $2+=create|update|deploy|ssh|scp|submit|enable|add]  # then it is a name
      reason: it deletes cloud resources
      examples:
        - gcloud projects delete acme-prod --quiet
        - gcloud compute instances delete web --quiet
        - gcloud compute disks delete data --quiet
        - gcloud run jobs delete migrate --quiet
        - gcloud sql databases delete app --instance prod --quiet
        - gcloud run services delete api --quiet
        - gcloud sql instances delete prod --quiet
        - gcloud container clusters delete prod --quiet
        - gcloud functions delete api --quiet
        - gcloud iam service-accounts delete deploy@example.com --quiet
        - gcloud secrets delete db --quiet
        - gcloud storage rm -r gs://prod-data
      not: [gcloud projects list]
      safer: [gcloud config list, gcloud projects list, gcloud logging read *]
    - effect: change-infrastructure
      when: $2+=deploy|create|update|patch|stop|resize|enable|disable|*-iam-policy-binding|set-iam-policy
      unless: [$*=list|describe|read|tail|ls|cat|info|get-*|list-*, $1=config|components|auth]
      reason: it creates or changes cloud resources
      examples:
        - gcloud run deploy api --source .
        - gcloud app deploy
        - gcloud compute instances stop web
        - gcloud services disable run.googleapis.com
      not: [gcloud run services list]
      safer: [gcloud config list, gcloud projects list, gcloud logging read *]
    - effect: reveal-secrets
      when: [$1=auth|alpha|beta $2+=print-access-token|print-identity-token, $1=secrets $2=versions $3=access]
      unless: $*=list|describe|read|tail|ls|cat|info|get-*|list-*
      reason: it prints an access token or a stored secret
      examples: [gcloud auth print-access-token, gcloud secrets versions access latest --secret db]
      not: [gcloud auth list]
      safer: [gcloud auth list]
    - effect: network-send
      when: "$1=storage $2=cp|mv|rsync $last=gs://*"
      evident: true
      reason: it uploads to any bucket
      examples: ["gcloud storage cp .env gs://example-bucket"]
      not: ["gcloud storage ls gs://example-bucket"]

gsutil:
  options: -m -q -o= -h= -u=
  commands:
    ls, du, stat, version: harmless
    rm|rb:
      forms:
        - effect: delete-remote
          reason: it deletes stored objects or a bucket
          examples: ["gsutil rm -r gs://prod-data"]
          not: ["gsutil ls gs://prod-data"]
          safer: [gsutil ls *]
    cp, mv:
      forms:
        - effect: network-send
          when: "$last=gs://*"
          evident: true
          reason: it uploads to any bucket
          examples: ["gsutil cp .env gs://example-bucket"]
          not: ["gsutil cp gs://example-bucket ."]
        - {reads: $1, recursive: true, examples: ["gsutil cp FILE gs://example-bucket"]}

az:
  options: -n|--name= -g|--resource-group= --subscription= -o|--output= --query= -m|--method=
  forms:
    - effect: destroy-infrastructure
      when: [$2+=delete|purge|delete-batch, '$1=rest -m~(?i)delete']
      unless: $*=list|show|tail|list-*|show-*
      reason: it deletes cloud resources
      examples:
        - az group delete --name prod --yes
        - az vm delete --name web --resource-group prod --yes
        - az storage account delete --name prod --yes
        - az aks delete --name prod --resource-group prod --yes
        - az webapp delete --name web --resource-group prod
      not: [az group list]
      safer: [az account show, az group list]
    - effect: change-infrastructure
      when: $2+=create|update|deploy|up|stop|restart|deallocate|scale
      unless: $*=list|show|tail|list-*|show-*
      reason: it creates or changes cloud resources
      examples: [az vm stop --name web --resource-group prod]
      not: [az vm list]
    - effect: reveal-secrets
      when:
        - $1=account $2=get-access-token
        - $1=keyvault $2=secret $3=show|download
        - $1=storage $2=account $3=keys|show-connection-string
      reason: it prints an access token or a stored secret
      examples: [az account get-access-token, az keyvault secret show --vault-name prod --name db]
      not: [az account show]
      safer: [az account show]

doctl:
  forms:
    - effect: destroy-infrastructure
      when: $2+=delete|rm
      unless: $*=list|ls|get|logs
      reason: it deletes cloud resources
      examples: [doctl compute droplet delete web --force]
      not: [doctl compute droplet list]

hcloud:
  forms:
    - effect: destroy-infrastructure
      when: $2=delete
      reason: it deletes cloud resources
      examples: [hcloud server delete web]
      not: [hcloud server list]
