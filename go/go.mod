module kpart.dev/kpart

go 1.19
