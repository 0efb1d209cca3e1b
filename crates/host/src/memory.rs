//! How much memory there is to take.

use std::fs;
use std::path::Path;
use std::sync::LazyLock;

/// The default memory cap in bytes: half of what the machine has, or of what its container or
/// `ulimit` allows this process.
fn default_memory() -> u64 {
    /// The system is asked once.
    static DEFAULT: LazyLock<u64> = LazyLock::new(|| {
        let container = control_group_limit().unwrap_or(u64::MAX);
        installed_memory().min(container).min(address_space()) / 2
    });
    *DEFAULT
}

/// The cap that was `asked` for, as far as `ulimit` allows, or else the default.
pub fn memory_cap(asked: Option<u64>) -> u64 {
    static HIGHEST: LazyLock<u64> = LazyLock::new(|| address_space() / 2);
    asked.map_or_else(default_memory, |asked| asked.min(*HIGHEST))
}

fn installed_memory() -> u64 {
    const WHEN_UNKNOWN: u64 = 4 << 30;
    let mut system = sysinfo::System::new();
    system.refresh_memory_specifics(sysinfo::MemoryRefreshKind::nothing().with_ram());
    Some(system.total_memory()).filter(|&bytes| bytes > 0).unwrap_or(WHEN_UNKNOWN)
}

#[cfg(unix)]
fn address_space() -> u64 {
    #[cfg(not(target_os = "openbsd"))]
    let resources = [rlimit::Resource::AS, rlimit::Resource::DATA];
    #[cfg(target_os = "openbsd")]
    let resources = [rlimit::Resource::DATA];
    resources.iter().filter_map(|resource| resource.get_soft().ok()).fold(u64::MAX, u64::min)
}

#[cfg(not(unix))]
fn address_space() -> u64 {
    u64::MAX
}

/// Containers and services on Linux are limited by control groups. Elsewhere there is no such file.
fn control_group_limit() -> Option<u64> {
    least_limit(&fs::read_to_string("/proc/self/cgroup").ok()?, Path::new("/sys/fs/cgroup"))
}

/// The least limit of the groups in `memberships` and of all above them, in either version of the
/// hierarchy under `root`.
fn least_limit(memberships: &str, root: &Path) -> Option<u64> {
    let limit = |line: &str| {
        let (controllers, group) = line.split_once(':')?.1.split_once(":/")?;
        // Past `memory.high` a group is not killed, but slowed almost to a halt.
        let (root, files) = match controllers {
            "" => (root.to_owned(), &["memory.max", "memory.high"][..]),
            _ if controllers.split(',').any(|name| name == "memory") => {
                (root.join(controllers), &["memory.limit_in_bytes"][..])
            }
            _ => return None,
        };
        let folders = Path::new(group).ancestors().map(|group| root.join(group));
        let paths = folders.flat_map(|folder| files.iter().map(move |file| folder.join(file)));
        paths.filter_map(|path| fs::read_to_string(path).ok()?.trim().parse().ok()).min()
    };
    memberships.lines().filter_map(limit).min()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_tightest_control_group_above_us_counts() {
        let root = tempfile::tempdir().unwrap();
        for (file, limit) in [
            ("user/memory.max", "2000\n"),
            ("user/job/memory.max", "max\n"),
            ("user/slowed/memory.high", "1500\n"),
            ("user/slowed/job/memory.high", "max\n"),
            ("user/slowed/job/memory.max", "1800\n"),
            ("memory/memory.limit_in_bytes", "1000\n"),
        ] {
            let path = root.path().join(file);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, limit).unwrap();
        }
        let limit = |memberships| least_limit(memberships, root.path());
        assert_eq!(limit("0::/user/job\n"), Some(2000));
        assert_eq!(limit("4:memory:/hidden/from/us\n1:cpu:/user\n0::/\n"), Some(1000));
        assert_eq!(limit("0::/user/slowed/job\n"), Some(1500));
        assert_eq!(limit("0::/other\n"), None);
    }
}
