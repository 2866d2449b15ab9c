# What the mirror draws. See docs/mappings.md.

# One map each, under Map. A view holds the current edges of these relations and the entities at their ends.
# `from` keeps only the edges that start at these types; `also` adds relations for one type alone.
# Each hub in principles.yaml gets a map as well.
views:
  infrastructure:
    title: {en: Infrastructure, zh: 基础设施}
    icon: bx bx-server
    relations: [runs_on, part_of, hosted_by, member_of]
    from: [server, device, service]
  domains:
    title: {en: Domains and routing, zh: 域名与路由}
    icon: bx bx-globe
    relations: [resolves_to, served_at, proxies_to]
    also: {domain: [managed_by, hosted_by]}
  projects:
    title: {en: Projects and code, zh: 项目与代码}
    icon: bx bx-bulb
    relations: [has_repo, runs_on, served_at, hosted_by, depends_on, uses, stores_in, managed_by]
    from: [project, repo]
  backups:
    title: {en: Backups and storage, zh: 备份与存储}
    icon: bx bx-archive
    relations: [backs_up_to, stores_in]

# An entity with this many neighbours, unless it has a portrait, is left off the other notes' own maps.
crossroads: 10

# The rows that open a note, by type or family. A path is one or two relations; `<` follows one backwards.
# A row with `always` is shown even when empty, because the gap is worth knowing about.
# `unless` leaves out what the second relation reaches, if that has one of these relations itself.
portraits:
  machine:
    impact: true
    rows:
      addresses:
        title: {en: Addresses, zh: 地址}
        paths: [[has_ip]]
        always: true
      system:
        title: {en: System, zh: 系统}
        paths: [[runs_os]]
      provider:
        title: {en: Provider, zh: 服务商}
        paths: [[hosted_by]]
      running:
        title: {en: Runs here, zh: 本机运行}
        paths: [[<runs_on], [<part_of]]
      in_guests:
        title: {en: Runs in its guests, zh: 虚拟机内运行}
        paths: [[<part_of, <runs_on]]
      domains:
        title: {en: Domains, zh: 域名}
        paths: [[<resolves_to], [served_at], [has_ip, <resolves_to]]
      service_domains:
        title: {en: Its services' domains, zh: 服务的域名}
        paths: [[<runs_on, served_at]]
        unless: [resolves_to, hosted_by]
      backups:
        title: {en: Backed up to, zh: 备份到}
        paths: [[backs_up_to]]
        always: true
      service_backups:
        title: {en: Its services' backups, zh: 服务的备份}
        paths: [[<runs_on, backs_up_to]]

# The columns of a folder's table, by type or family: properties and relations. `other` is for the rest.
tables:
  server: [status, has_ip, runs_os, part_of, hosted_by, cpu, ram, disk, location, price, expires]
  machine: [status, has_ip, runs_os, cpu, ram, disk, location]
  service: [status, runs_on, served_at, version, port, backs_up_to]
  software: [status, runs_on, version]
  project: [status, runs_on, served_at, has_repo, version]
  domain: [status, resolves_to, managed_by, price, expires]
  repo: [status, hosted_by]
  other: [status, price, expires]
