select * from (values (1, 'france', 'europe'), (2, 'germany', 'europe'), (3, 'japan', 'asia'), (4, 'brazil', 'america'), (5, 'nauru', null))
    as countries (id, name, continent)
