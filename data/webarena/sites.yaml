# WebArena's sites: where each usually listens, how to log in, and how its Docker image is run.
# The accounts and the database password are the published ones that are built into the images.

- name: shopping
  port: 7770
  keeps_state: true
  form:
    path: /customer/account/login/
    by: label
    fields: [Email, Password]
    button: Sign In
    private_path: /customer/account/
    username: emma.lopez@gmail.com
    password: Password.123
  docker:
    start: [docker, run, --detach, --pull=never, "--name={name}", "--publish=127.0.0.1:{port}:80", shopping_final_0712]
    setup:
      - [docker, exec, "{name}", /var/www/magento2/bin/magento, "setup:store-config:set", "--base-url={url}"]
      - [docker, exec, "{name}", mysql, -u, magentouser, -pMyPassword, magentodb, -e, "UPDATE core_config_data SET value = '{url}/' WHERE path = 'web/secure/base_url'"]
      - [docker, exec, "{name}", /var/www/magento2/bin/magento, "cache:flush"]
    stop: [docker, rm, --force, --volumes, "{name}"]
    ready_seconds: 300

- name: shopping_admin
  port: 7780
  root: /admin
  keeps_state: true
  form:
    path: ""
    by: placeholder
    fields: [user name, password]
    button: Sign in
    private_path: ""
    username: admin
    password: admin1234
  docker:
    start: [docker, run, --detach, --pull=never, "--name={name}", "--publish=127.0.0.1:{port}:80", shopping_admin_final_0719]
    setup:
      - [docker, exec, "{name}", /var/www/magento2/bin/magento, "setup:store-config:set", "--base-url={url}"]
      - [docker, exec, "{name}", mysql, -u, magentouser, -pMyPassword, magentodb, -e, "UPDATE core_config_data SET value = '{url}/' WHERE path = 'web/secure/base_url'"]
      # Otherwise the first log-in demands a new password.
      - [docker, exec, "{name}", php, /var/www/magento2/bin/magento, "config:set", admin/security/password_is_forced, "0"]
      - [docker, exec, "{name}", php, /var/www/magento2/bin/magento, "config:set", admin/security/password_lifetime, "0"]
      - [docker, exec, "{name}", /var/www/magento2/bin/magento, "cache:flush"]
    stop: [docker, rm, --force, --volumes, "{name}"]
    ready_seconds: 300

- name: reddit
  port: 9999
  keeps_state: true
  form:
    path: /login
    by: label
    fields: [Username, Password]
    button: Log in
    private_path: /submit
    username: MarvelsGrantMan136
    password: test1234
  docker:
    start: [docker, run, --detach, --pull=never, "--name={name}", "--publish=127.0.0.1:{port}:80", postmill-populated-exposed-withimg]
    stop: [docker, rm, --force, --volumes, "{name}"]
    ready_seconds: 300

- name: gitlab
  port: 8023
  keeps_state: true
  form:
    path: /users/sign_in
    by: test_id
    fields: [username-field, password-field]
    button: sign-in-button
    private_path: /-/profile
    username: byteblaze
    password: hello1234
  docker:
    # GitLab listens on the port of its `external_url`, inside the container too.
    start: [docker, run, --detach, --pull=never, "--name={name}", "--publish=127.0.0.1:{port}:{port}", gitlab-populated-final-port8023, /opt/gitlab/embedded/bin/runsvdir-start]
    setup:
      - [docker, exec, "{name}", sed, -i, "s|^external_url.*|external_url '{url}'|", /etc/gitlab/gitlab.rb]
      - [docker, exec, "{name}", gitlab-ctl, reconfigure]
    stop: [docker, rm, --force, --volumes, "{name}"]
    ready_seconds: 900

- { name: map, port: 3000, variables: [MAP_ADDR] }
- { name: wikipedia, port: 8888, landing: "/wikipedia_en_all_maxi_2022-05/A/User:The_other_Kiwix_guy/Landing" }
- { name: homepage, port: 4399 }
- { name: classifieds, port: 9980, keeps_state: true }
