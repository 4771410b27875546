# Disks, file systems and kernel modules.

mount, umount:
  forms:
    - effect: change-system
      when: $1
      evident: true
      reason: it attaches or detaches a file system
      examples: [mount /mnt/data]
      not: [mount --help]

modprobe|insmod, rmmod:
  forms:
    - effect: change-system
      when: $1
      evident: true
      reason: it loads or unloads kernel code
      examples: [modprobe overlay]
      not: [modprobe --help]

mkfs, mkfs.ext4|mkfs.*, mke2fs, mkswap, blkdiscard:
  evidence: {read: util-linux 2.38.1 help, for: mkfs}
  forms:
    - effect: wipe-disk
      when: $1
      reason: it erases a device
      examples: [mkfs /dev/sda1]
      not: [mkfs --help]

fdisk, sfdisk, gdisk|sgdisk, parted, cfdisk:
  options: -l|--list
  evidence: {read: util-linux 2.38.1 help, for: fdisk}
  forms:
    - effect: wipe-disk
      when: $1
      unless: -l
      reason: it rewrites a partition table
      examples: [fdisk /dev/sda]
      not: [fdisk -l /dev/sda]
      safer: [fdisk -l]

wipefs:
  options: -a|--all -o|--offset= -n|--no-act
  forms:
    - effect: wipe-disk
      when: [-a, -o]
      unless: -n
      reason: it erases a device's signatures
      examples: [wipefs -a /dev/sda]
      not: [wipefs /dev/sda]

diskutil:
  forms:
    - effect: wipe-disk
      when: $1~(?i)(erase|zero|random|secureerase|partition|reformat|delete).*
      reason: it erases a disk
      examples: [diskutil eraseDisk APFS Empty disk2]
      not: [diskutil list]
      safer: [diskutil list, diskutil info *]
