terraform, tofu:
  syntax: single-dash
  options: -chdir= -version -help
  evidence: {read: terraform 1.11.4 help, for: terraform}
  commands:
    version: {}
    fmt:
      options: -check -write=? -recursive -diff
      forms:
        - {writes: [., $*], unless: [-check, -write=false], recursive: true, minor: true,
           examples: [terraform fmt FILE]}
    init, validate, plan, test, providers, graph, refresh:
      forms:
        - effect: run-project-code
          reason: it fetches or runs the providers that the configuration names
          examples: [terraform plan]
          not: [terraform version]
    destroy:
      forms:
        - effect: destroy-infrastructure
          reason: it deletes everything that the configuration manages
          examples: [terraform destroy -auto-approve, terraform destroy]
          not: [terraform plan -destroy]
          safer: [terraform plan *, terraform validate *, terraform fmt *]
    apply:
      options: -destroy -replace= -auto-approve -var= -var-file= -target=
      forms:
        - effect: destroy-infrastructure
          when: [-destroy, -replace]
          reason: apply -destroy deletes everything that the configuration manages
          examples: [terraform apply -destroy -auto-approve]
          not: [terraform apply]
          safer: [terraform plan *, terraform validate *, terraform fmt *]
        - effect: change-infrastructure
          reason: it changes real infrastructure
          examples: [terraform apply -auto-approve, terraform apply]
          not: [terraform plan]
          safer: [terraform plan *, terraform validate *, terraform fmt *]
    taint, untaint:
      forms:
        - effect: change-infrastructure
          when: $1
          reason: it changes the shared state
          examples: [terraform taint aws_instance.web]
          not: [terraform plan]
    import:
      forms:
        - effect: change-infrastructure
          when: $1
          reason: it changes the shared state
          examples: [terraform import aws_instance.web i-0abc]
          not: [terraform plan]
    force-unlock:
      forms:
        - effect: change-infrastructure
          when: $1
          reason: it changes the shared state
          examples: [terraform force-unlock -force 1f0c]
          not: [terraform plan]
    state:
      commands:
        list, show: {}
        pull:
          forms:
            - effect: reveal-secrets
              reason: the state holds every secret in the clear
              examples: [terraform state pull]
              not: [terraform state list]
              safer: [terraform state list *]
        rm:
          forms:
            - effect: change-infrastructure
              reason: it changes the shared state
              examples: [terraform state rm aws_instance.web]
              not: [terraform state list]
              safer: [terraform state list *]
        mv:
          forms:
            - effect: change-infrastructure
              reason: it changes the shared state
              examples: [terraform state mv aws_instance.web aws_instance.old]
              not: [terraform state list]
              safer: [terraform state list *]
        push:
          forms:
            - effect: change-infrastructure
              reason: it changes the shared state
              examples: [terraform state push old.tfstate]
              not: [terraform state list]
              safer: [terraform state list *]
        replace-provider:
          forms:
            - effect: change-infrastructure
              reason: it changes the shared state
              examples: [terraform state replace-provider -auto-approve hashicorp/aws example.com/acme/aws]
              not: [terraform state list]
              safer: [terraform state list *]
    output, show:
      options: -json -raw
      forms:
        - effect: reveal-secrets
          when: [-json, -raw, $1]
          minor: true
          reason: with -json or a name it prints sensitive values in the clear
          examples: [terraform output -json]
          not: [terraform output]
    workspace:
      commands:
        list, show, select: {}

terragrunt:
  syntax: single-dash
  options: -destroy
  forms:
    - effect: destroy-infrastructure
      when: [$1=destroy, $1=run|run-all $2=destroy, $1=apply -destroy, $1=run|run-all $2=apply -destroy]
      reason: it deletes everything that the configuration manages
      examples: [terragrunt destroy -auto-approve, terragrunt run-all destroy]
      not: [terragrunt plan -destroy]
      safer: [terragrunt plan *, terragrunt validate *]
    - effect: change-infrastructure
      when: [$1=apply, $1=run|run-all $2=apply]
      reason: it changes real infrastructure
      examples: [terragrunt apply -auto-approve]
      not: [terragrunt plan]
      safer: [terragrunt plan *, terragrunt validate *]
    - effect: run-project-code
      when: $1
      reason: it runs the hooks and providers that the configuration names
      examples: [terragrunt plan]
      not: [terragrunt --version]

pulumi:
  syntax: inherited
  options: -C|--cwd= -s|--stack= --show-secrets --non-interactive -y|--yes
  forms:
    - effect: reveal-secrets
      when: $1=config|stack|env --show-secrets
      reason: --show-secrets prints the stack's secrets
      examples: [pulumi config --show-secrets]
      not: [pulumi config, pulumi version --show-secrets]
  commands:
    version, whoami, about: harmless
    preview:
      forms:
        - effect: run-project-code
          reason: it runs the project's program
          examples: [pulumi preview]
          not: [pulumi version]
    destroy|down|dn:
      forms:
        - effect: destroy-infrastructure
          reason: it deletes everything in the stack
          examples: [pulumi destroy --yes]
          not: [pulumi preview]
          safer: [pulumi preview *]
    up|update:
      forms:
        - effect: change-infrastructure
          reason: it changes real infrastructure
          examples: [pulumi up --yes]
          not: [pulumi preview]
          safer: [pulumi preview *]

cdk|aws-cdk, cdktf:
  options: -a|--app= --profile= -c|--context=
  forms:
    - effect: destroy-infrastructure
      when: $1=destroy
      reason: it deletes the stacks
      examples: [cdk destroy]
      not: [cdk diff]
      safer: [cdk synth, cdk diff]
    - effect: change-infrastructure
      when: $1=deploy|bootstrap|watch
      reason: it deploys the stacks
      examples: [cdk deploy]
      not: [cdk synth]
      safer: [cdk synth, cdk diff]
    - effect: run-code
      when: -a
      reason: --app is any command line
      examples: [cdk synth --app 'COMMAND']
      not: [cdk synth]
    - effect: run-project-code
      when: $1
      reason: it runs the project's app
      examples: [cdk synth]
      not: [cdk --version]

serverless, sst:
  forms:
    - effect: destroy-infrastructure
      when: $1=remove
      reason: it deletes the deployed service
      examples: [serverless remove --stage production]
      not: [serverless --version]
    - effect: change-infrastructure
      when: $1=deploy|rollback
      reason: it deploys the service
      examples: [serverless deploy --stage production]
      not: [serverless --version]

sam:
  forms:
    - effect: destroy-infrastructure
      when: $1=delete
      reason: it deletes the stack
      examples: [sam delete --no-prompts]
      not: [sam validate]
      safer: [sam build *, sam validate *]
    - effect: change-infrastructure
      when: $1=deploy|sync
      reason: it deploys the stack
      examples: [sam deploy]
      not: [sam build]
      safer: [sam build *, sam validate *]

ansible:
  options: -a|--args= -m|--module-name= -i|--inventory=
  forms:
    - effect: run-code
      when: -a
      reason: -a runs any command on any host, this one included
      examples: [ansible localhost -a 'COMMAND']
      not: [ansible all -m ping]

ansible-playbook:
  options: -C|--check --syntax-check --list-tasks -i|--inventory= -e|--extra-vars=
  forms:
    - effect: change-infrastructure
      when: $1
      unless: [-C, --syntax-check, --list-tasks]
      evident: true
      reason: it changes the hosts in the inventory
      examples: [ansible-playbook site.yml]
      not: [ansible-playbook site.yml --check]
    - effect: run-project-code
      when: $1
      reason: it runs a playbook
      examples: [ansible-playbook site.yml]
      not: [ansible-playbook --version]

ansible-vault:
  forms:
    - effect: reveal-secrets
      when: $1=view|decrypt
      evident: true
      reason: it prints a file's secrets in the clear
      examples: [ansible-vault view secrets.yml]
      not: [ansible-vault encrypt secrets.yml]

packer:
  forms:
    - effect: change-infrastructure
      when: $1=build
      evident: true
      reason: it starts machines and stores images
      examples: [packer build .]
      not: [packer validate .]
