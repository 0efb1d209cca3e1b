//! What a file has beside its content: an owner, a group, permissions and other names.

use std::fs::{File, Metadata, Permissions};
use std::io;

/// Gives `new` the owner, the group, the permissions and the extended attributes of `old`.
///
/// It fails where the system does not let us, as when `old` is another user's.
pub(super) fn copy(old: &File, new: &File) -> io::Result<()> {
    let wanted = old.metadata()?;
    let present = new.metadata()?;
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        if (present.uid(), present.gid()) != (wanted.uid(), wanted.gid()) {
            fchown(new, Some(wanted.uid()), Some(wanted.gid()))?;
        }
    }
    #[cfg(target_os = "linux")]
    copy_extended(old, new)?;
    // A file system without permissions refuses even to set those that it shows.
    let permissions = unprivileged(&wanted);
    if permissions != present.permissions() {
        new.set_permissions(permissions)?;
    }
    Ok(())
}

/// Access control lists are among these.
#[cfg(target_os = "linux")]
fn copy_extended(old: &File, new: &File) -> io::Result<()> {
    use rustix::fs::{XattrFlags, fgetxattr, flistxattr, fremovexattr, fsetxattr};

    /// Linux's limit for the list of names, and for one value.
    const LONGEST: usize = 1 << 16;
    // The new file may have inherited a list from its folder, which the old one lacks.
    let _ = fremovexattr(new, "system.posix_acl_access");
    let mut names = vec![0_u8; LONGEST];
    let Ok(length @ 1..) = flistxattr(old, &mut names[..]) else { return Ok(()) };
    let mut value = vec![0_u8; LONGEST];
    // Capabilities and signatures were granted to the old content.
    let is_kept = |name: &&[u8]| {
        !name.is_empty() && (!name.starts_with(b"security.") || *name == b"security.selinux")
    };
    for name in names[..length].split(|&byte| byte == 0).filter(is_kept) {
        let length = fgetxattr(old, name, &mut value[..])?;
        fsetxattr(new, name, &value[..length], XattrFlags::empty())?;
    }
    Ok(())
}

/// A file's permissions without the setuid and setgid bits, which were granted to its old content.
pub(super) fn unprivileged(file: &Metadata) -> Permissions {
    #[cfg(unix)]
    {
        use std::os::unix::fs::PermissionsExt;
        const SETUID_AND_SETGID: u32 = 0o6000;
        Permissions::from_mode(file.permissions().mode() & !SETUID_AND_SETGID)
    }
    #[cfg(not(unix))]
    file.permissions()
}

/// Whether a file has hard links.
pub(super) fn has_other_names(file: &Metadata) -> bool {
    #[cfg(unix)]
    return std::os::unix::fs::MetadataExt::nlink(file) > 1;
    #[cfg(not(unix))]
    {
        let _ = file;
        false
    }
}
