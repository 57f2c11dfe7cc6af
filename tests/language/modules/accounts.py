import grp
import pwd

print(pwd.getpwuid(0).pw_name, pwd.getpwnam("root").pw_uid, pwd.getpwuid(0) in pwd.getpwall())
print(grp.getgrgid(0).gr_name, grp.getgrnam("root").gr_gid, grp.getgrgid(0) in grp.getgrall())
for find, key in (pwd.getpwuid, 2**80), (pwd.getpwnam, "a\0"), (grp.getgrnam, "no such group"):
    try:
        find(key)
    except (KeyError, ValueError) as error:
        print(type(error).__name__)
